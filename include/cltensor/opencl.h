/* Sharing queues, buffers and events with your own OpenCL code. The library retains what you give
 * it, so release yours whenever you like. What it gives you is borrowed, except a recorded event.
 * This header needs no OpenCL header. */
#ifndef CLTENSOR_OPENCL_H
#define CLTENSOR_OPENCL_H

#include <cltensor/tensor.h>

struct _cl_event;

typedef struct {
    struct _cl_context *context;     /* cl_context */
    struct _cl_device_id *device;    /* cl_device_id */
    struct _cl_command_queue *queue; /* in order: enqueue here to run between the library's ops */
} clt_opencl_handles;

/* The handles are valid while the context lives. */
CLT_API clt_status clt_opencl_handles_of(clt_opencl_handles *handles, const clt_context *context);

/* A context that runs on your in-order queue, with its cl_context and device. Its id is
 * "adopted:N". options may be NULL, and must name no device. Release it with clt_context_release.
 */
CLT_API clt_status clt_opencl_adopt(clt_context **context, struct _cl_command_queue *queue,
                                    const clt_context_options *options);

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

typedef struct {
    struct _cl_mem *buffer; /* a buffer or a sub-buffer of the context's cl_context */
    int64_t offset;         /* of the first element in it, in elements */
    const int64_t *strides; /* none negative; NULL means row-major */
    bool read_only;         /* also if the buffer is CL_MEM_READ_ONLY */
} clt_opencl_memory;

/* A tensor over your buffer, with no copy. For a sub-buffer it is a view of the parent, so its
 * storage offset includes the origin. A CL_MEM_USE_HOST_PTR buffer must be aligned to 16 bytes. */
CLT_API clt_status clt_opencl_wrap(clt_tensor **result, clt_context *context, clt_dtype dtype,
                                   int rank, const int64_t *sizes, const clt_opencl_memory *memory);

/* Later ops start after these events of the context's cl_context. Flush the events' queues first.
 * Any op may wait for the device, so a user event must not need this thread to complete it. */
CLT_API clt_status clt_opencl_wait_for(clt_context *context, size_t count,
                                       struct _cl_event *const *events);

/* An event that completes after all earlier ops. Release it with clReleaseEvent. */
CLT_API clt_status clt_opencl_record_event(struct _cl_event **event, clt_context *context);

#endif
