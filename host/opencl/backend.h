/* The OpenCL backend, as the rest of the library sees it. */
#ifndef CLT_OPENCL_BACKEND_H
#define CLT_OPENCL_BACKEND_H

#include "core/context.h"

/* Devices beyond this many are not listed. */
#define CLT_MAX_OPENCL_DEVICES 64

/* Describes the devices of every platform, and returns how many there are. */
size_t clt_opencl_list(clt_device_info devices[CLT_MAX_OPENCL_DEVICES]);

/* Makes the context run on device number `index` of that list. cache_dir is NULL for the default.
 */
clt_status clt_opencl_open(clt_context *context, size_t index, clt_profile profile,
                           const char *cache_dir);

#endif
