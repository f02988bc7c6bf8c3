/* The OpenCL objects behind a context and its tensors, for running your own kernels on them.
 * All handles are borrowed: do not release them. This header needs no OpenCL header. */
#ifndef CLTENSOR_OPENCL_H
#define CLTENSOR_OPENCL_H

#include <cltensor/tensor.h>

typedef struct {
    struct _cl_context *context;     /* cl_context */
    struct _cl_device_id *device;    /* cl_device_id */
    struct _cl_command_queue *queue; /* in order: enqueue here to run between the library's ops */
} clt_opencl_handles;

/* The handles are valid while the context lives. */
CLT_API clt_status clt_opencl_handles_of(clt_opencl_handles *handles, const clt_context *context);

/* Element [i, j, ...] of a tensor is at offset + i * strides[0] + j * strides[1] + ... */
typedef struct {
    struct _cl_mem *buffer; /* cl_mem; NULL for a tensor with no elements */
    int64_t offset;         /* in elements */
} clt_opencl_region;

/* A real sub-buffer that spans the tensor, made once and valid until the tensor is released or
 * resized. Its origin is rounded down to the device's alignment, and offset is what remains: 0 for
 * an aligned piece. Regions of unaligned or inner-dim pieces can overlap, and OpenCL forbids one
 * kernel to take overlapping buffers if it writes any: use clt_opencl_root_buffer for those. */
CLT_API clt_status clt_opencl_sub_buffer(clt_opencl_region *region, clt_tensor *tensor);

/* The whole buffer that the tensor views, and the tensor's offset in it. */
CLT_API clt_status clt_opencl_root_buffer(clt_opencl_region *region, const clt_tensor *tensor);

#endif
