/* Enqueues kernels, and reads the flag by which they report bad data. */
#include "backends/opencl/device.h"
#include "core/fork.h"

#include <string.h>

/* PoCL compiles a kernel once for launches below this many work-items, and once for the rest. */
enum { LARGE_LAUNCH_ITEMS = 65535 };

static clt_status clear_stale_flag(clt_cl_device *device) {
    static const cl_uint clear = 0;
    if (device->flag_is_stale)
        CLT_TRY(CLT_CL(clEnqueueWriteBuffer, device->queue, device->fault_flag, CL_TRUE, 0,
                       sizeof clear, &clear, 0, NULL, NULL));
    device->flag_is_stale = false;
    return CLT_OK;
}

static clt_status set_arguments(clt_cl_command *command, clt_context *context, cl_kernel kernel,
                                const clt_cl_argument *arguments, int count) {
    for (int i = 0; i < count; i++) {
        cl_mem buffer = NULL;
        if (arguments[i].size == sizeof(cl_mem) && arguments[i].value)
            memcpy(&buffer, arguments[i].value, sizeof(cl_mem));
        if (buffer)
            CLT_TRY(clt_cl_require_sound(context, buffer));
        if (buffer && arguments[i].is_output)
            command->outputs[command->output_count++] = buffer;
        CLT_TRY(CLT_CL(clSetKernelArg, kernel, i, arguments[i].size, arguments[i].value));
    }
    return CLT_OK;
}

/* By the device's clock, or by ours on an adopted queue that does not profile. */
static void log_time(const clt_context *context, cl_event event, double enqueued_at) {
    cl_ulong start = 0;
    cl_ulong end = 0;
    const bool profiled = clWaitForEvents(1, &event) == CL_SUCCESS &&
                          clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start,
                                                  &start, NULL) == CL_SUCCESS &&
                          clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                                  NULL) == CL_SUCCESS;
    clt_log_kernel(context->device.id,
                   profiled ? (double)(end - start) * 1e-9 : clt_seconds_now() - enqueued_at);
}

/* A large launch is worth a flush of its own. If that fails, the next wait says so. */
static void start_work(clt_cl_device *device, size_t items) {
    if (device->traits & CLT_DRIVER_NEEDS_NO_FLUSH)
        return;
    if (items >= LARGE_LAUNCH_ITEMS)
        clFlush(device->queue);
    else
        clt_flush_soon(&device->flusher);
}

clt_status clt_cl_launch(clt_context *context, clt_cl_kernel *kernel, int64_t groups,
                         const clt_cl_argument *arguments, int argument_count) {
    clt_cl_device *device = context->opencl;
    clt_cl_command command = {0};
    CLT_TRY(clt_require_own(context));
    CLT_TRY(set_arguments(&command, context, kernel->handle, arguments, argument_count));
    CLT_TRY(clear_stale_flag(device));
    const size_t group_size = kernel->group_size;
    const size_t items =
        (size_t)clt_smaller(groups, clt_cl_most_groups(device, kernel)) * group_size;
    if (items == 0)
        return CLT_OK;
    const bool logs = clt_logging();
    if (logs)
        clt_cl_drain(context);
    const double enqueued_at = logs ? clt_seconds_now() : 0;
    CLT_TRY(CLT_CL(clEnqueueNDRangeKernel, device->queue, kernel->handle, 1, NULL, &items,
                   &group_size, 0, NULL, &command.event));
    clt_count(&context->counters.launches, 1);
    start_work(device, items);
    if (logs)
        log_time(context, command.event, enqueued_at);
    /* PoCL compiles at the first launch, and crashes if the process exits meanwhile. */
    bool *has_run = &kernel->has_run[items >= LARGE_LAUNCH_ITEMS];
    CLT_TRY(clt_cl_follow(context, &command, !*has_run));
    *has_run = true;
    return CLT_OK;
}

clt_status clt_cl_collect_fault(clt_context *context, clt_status if_raised) {
    cl_uint fault = 0;
    clt_cl_device *device = context->opencl;
    const cl_int code = clEnqueueReadBuffer(device->queue, device->fault_flag, CL_TRUE, 0,
                                            sizeof fault, &fault, 0, NULL, NULL);
    if (code != CL_SUCCESS)
        clt_cl_drain(context);
    device->flag_is_stale |= code != CL_SUCCESS || fault;
    CLT_TRY(clt_cl_await(context, device->enqueued));
    CLT_TRY(clt_cl_check(code, "clEnqueueReadBuffer"));
    return fault ? if_raised : CLT_OK;
}
