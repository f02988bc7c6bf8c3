/* The host backend. It makes no OpenCL call. */
#ifndef CLT_BACKENDS_CPU_BACKEND_H
#define CLT_BACKENDS_CPU_BACKEND_H

#include "core/context.h"

extern const clt_backend clt_host_backend;

/* Chooses the context's loops. isa is an instruction set's name, or NULL for the best. */
clt_status clt_host_open(clt_context *context, const char *isa);

/* loops may be NULL, for the best. */
void clt_host_describe(clt_device_info *info, const struct clt_cpu_loops *loops, int threads);

#endif
