/* The OpenCL backend, as the rest of the library sees it. */
#ifndef CLT_BACKENDS_OPENCL_BACKEND_H
#define CLT_BACKENDS_OPENCL_BACKEND_H

#include "base/error.h"
#include "core/context.h"
#include "dispatch/variant.h"

/* Devices beyond this many are not listed. */
#define CLT_MAX_OPENCL_DEVICES 64

/* Fails, with the reason, if this build or this process can have no OpenCL device. */
clt_status clt_opencl_available(void);

/* Describes the devices of every platform. There are none unless clt_opencl_available passes. */
clt_status clt_opencl_list(clt_device_info devices[CLT_MAX_OPENCL_DEVICES], size_t *count);

typedef struct {
    struct _cl_command_queue *queue; /* the caller's, or NULL */
    size_t index;                    /* without one, the device's place in that list */
} clt_opencl_choice;

#define CLT_MOST_KERNELS_IN_PROGRAM 16

/* Lists the variants that a device compiles as it opens, which are its core program, and counts
 * them. */
typedef size_t clt_core_lister(clt_variant variants[CLT_MOST_KERNELS_IN_PROGRAM],
                               const clt_processor *processor);

/* Makes the context run on the device. cache_dir is NULL for the default. */
clt_status clt_opencl_open(clt_context *context, clt_opencl_choice choice, clt_profile profile,
                           const char *cache_dir, clt_core_lister *list_core);

#endif
