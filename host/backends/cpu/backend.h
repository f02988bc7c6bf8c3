/* The host backend. It makes no OpenCL call. */
#ifndef CLT_BACKENDS_CPU_BACKEND_H
#define CLT_BACKENDS_CPU_BACKEND_H

#include "dispatch/launch.h"

extern const clt_backend clt_host_backend;

/* Lets the context compute on the host. isa is an instruction set's name, or NULL for the best. */
clt_status clt_host_open(clt_context *context, const char *isa);

/* Names the context's instruction set, or the best one if context is NULL. */
void clt_host_describe(clt_device_info *info, const clt_context *context, int threads);

/* run.c. Does a launch on host memory. starts has the first element of each operand, or NULL. */
clt_status clt_run_on_host(const clt_launch *launch, void *const *starts);
/* The same by the kernel's reference form, on this thread and in its floating-point state. Returns
 * true if it meets bad data. */
bool clt_run_reference(const clt_launch *launch, void *const *starts);

#endif
