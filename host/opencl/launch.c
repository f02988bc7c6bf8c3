/* Enqueues kernels, and bounds how many are in flight. */
#include "opencl/device.h"

enum { LAUNCHES_PER_MARKER = 512 };

/* Drivers queue without limit. Waiting for the marker before last keeps the device busy. */
static clt_status bound_work_in_flight(clt_cl_device *device) {
    if (++device->launches_since_marker < LAUNCHES_PER_MARKER)
        return CLT_OK;
    device->launches_since_marker = 0;
    cl_event earlier = device->marker;
    device->marker = NULL;
    clt_status status =
        CLT_CL(clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &device->marker);
    if (earlier) {
        if (status == CLT_OK)
            status = CLT_CL(clWaitForEvents, 1, &earlier);
        clReleaseEvent(earlier);
    }
    return status;
}

clt_status clt_cl_launch(clt_context *context, clt_cl_kernel *kernel, int64_t groups,
                         const clt_cl_argument *arguments, int argument_count) {
    clt_cl_device *device = context->opencl;
    for (int i = 0; i < argument_count; i++)
        CLT_TRY(CLT_CL(clSetKernelArg, kernel->handle, i, arguments[i].size, arguments[i].value));
    const size_t group_size = device->dialect.group_size;
    const size_t items = (size_t)clt_smaller(groups, clt_cl_most_groups(device)) * group_size;
    CLT_TRY(CLT_CL(clEnqueueNDRangeKernel, device->queue, kernel->handle, 1, NULL, &items,
                   &group_size, 0, NULL, NULL));
    clt_count(&context->counters.launches, 1);
    if (!kernel->has_run) {
        /* PoCL compiles at the first launch, and crashes if the process exits meanwhile. */
        kernel->has_run = true;
        return CLT_CL(clFinish, device->queue);
    }
    return bound_work_in_flight(device);
}
