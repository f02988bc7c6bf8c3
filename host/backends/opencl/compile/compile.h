/* Turns source into a built program, by way of the disk cache. */
#ifndef CLT_BACKENDS_OPENCL_COMPILE_COMPILE_H
#define CLT_BACKENDS_OPENCL_COMPILE_COMPILE_H

#include "backends/opencl/compile/disk_cache.h"
#include "backends/opencl/device.h"

typedef struct {
    cl_program handle;
    char *path; /* of its entry in the cache, or NULL if it has none */
    clt_cache_entry entry;
} clt_cl_program;

/* Release the program whether or not this succeeds. */
clt_status clt_cl_compile(clt_cl_program *program, clt_context *context, const char *source);
void clt_cl_release_program(clt_cl_program *program);

const char *clt_cl_build_options(const clt_cl_device *device);

#endif
