/* Turns source into a built program, by way of the disk cache. */
#ifndef CLT_BACKENDS_OPENCL_COMPILE_COMPILE_H
#define CLT_BACKENDS_OPENCL_COMPILE_COMPILE_H

#include "backends/opencl/device.h"

clt_status clt_cl_compile(cl_program *program, clt_context *context, const char *source);

#endif
