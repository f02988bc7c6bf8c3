/* Enqueues kernels, and reads the flag by which they report bad data. */
#include "backends/opencl/device.h"

static clt_status clear_stale_flag(clt_cl_device *device) {
    static const cl_uint clear = 0;
    if (device->flag_is_stale)
        CLT_TRY(CLT_CL(clEnqueueWriteBuffer, device->queue, device->fault_flag, CL_TRUE, 0,
                       sizeof clear, &clear, 0, NULL, NULL));
    device->flag_is_stale = false;
    return CLT_OK;
}

/* Sets all but the last argument, and notes the outputs in the command. */
static clt_status set_buffers(clt_cl_command *command, const clt_cl_kernel *kernel,
                              const clt_launch *launch) {
    const clt_cl_device *device = launch->context->opencl;
    const int count = kernel->variant.operand_count;
    for (int i = 0; i < count; i++) {
        const clt_view *view = clt_launch_operand(launch, i);
        cl_mem buffer = view ? view->storage->memory : NULL;
        if (buffer)
            CLT_TRY(clt_cl_require_intact(launch->context, buffer));
        if (buffer && i < launch->outputs.count)
            command->outputs[command->output_count++] = buffer;
        CLT_TRY(CLT_CL(clSetKernelArg, kernel->handle, i, sizeof(cl_mem), &buffer));
    }
    CLT_TRY(CLT_CL(clSetKernelArg, kernel->handle, count, sizeof(cl_mem), &device->fault_flag));
    return CLT_CL(clSetKernelArg, kernel->handle, count + 1, sizeof(cl_mem), &device->scratch);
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
    if (items >= CLT_LARGE_GRID)
        clFlush(device->queue);
    else
        clt_flush_soon(&device->flusher);
}

static clt_status enqueue_grid(bool *is_refused, clt_context *context, clt_cl_kernel *kernel,
                               int64_t groups, clt_cl_command *command) {
    clt_cl_device *device = context->opencl;
    const size_t group_size = kernel->group_size;
    const size_t items = (size_t)groups * group_size;
    const bool logs = clt_logging();
    if (logs)
        clt_cl_drain(context);
    const double enqueued_at = logs ? clt_seconds_now() : 0;
    const bool is_first_grid = !command->event;
    const clt_status status = CLT_CL(clEnqueueNDRangeKernel, device->queue, kernel->handle, 1, NULL,
                                     &items, &group_size, 0, NULL, &command->event);
    /* If an earlier grid has started, no other kernel can take the launch over. */
    *is_refused = status == CLT_DEVICE_ERROR && is_first_grid;
    CLT_TRY(status);
    clt_count(&context->counters.launches, 1);
    start_work(device, items);
    if (logs)
        log_time(context, command->event, enqueued_at);
    /* PoCL compiles at the first launch, and crashes if the process exits meanwhile. */
    bool *has_run = &kernel->has_run[items >= CLT_LARGE_GRID];
    CLT_TRY(clt_cl_follow(context, command, !*has_run));
    *has_run = true;
    return CLT_OK;
}

/* Waits for the kernels so far, and returns if_raised if one of them has raised the flag. */
static clt_status collect_fault(clt_context *context, clt_status if_raised) {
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

clt_status clt_cl_enqueue(bool *is_refused, clt_cl_kernel *kernel, const clt_launch *launch,
                          const clt_grid *grid) {
    clt_context *context = launch->context;
    clt_cl_command command = {0};
    *is_refused = false;
    CLT_TRY(set_buffers(&command, kernel, launch));
    CLT_TRY(clear_stale_flag(context->opencl));
    clt_cl_last_argument last;
    const size_t last_bytes = clt_cl_pack_argument(&last, kernel, launch, grid);

    /* Some drivers go wrong with a grid of 2^31 work-items, so a larger launch takes several. */
    const int64_t most_groups = INT32_MAX / (int32_t)kernel->group_size;
    const int64_t groups = clt_cl_count_groups(context->opencl, kernel, grid);
    for (; last.first_group < groups; last.first_group += most_groups) {
        CLT_TRY(CLT_CL(clSetKernelArg, kernel->handle, kernel->variant.operand_count + 2,
                       last_bytes, &last));
        CLT_TRY(enqueue_grid(is_refused, context, kernel,
                             clt_smaller(groups - last.first_group, most_groups), &command));
    }
    return launch->fault == CLT_OK ? CLT_OK : collect_fault(context, launch->fault);
}
