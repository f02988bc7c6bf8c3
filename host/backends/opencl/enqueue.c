/* Enqueues kernels, and reads the flag by which they report bad data. */
#include "backends/opencl/device.h"

enum { SHORT_KERNEL_BYTES = 1 << 20 };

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
void clt_cl_start_work(clt_cl_device *device, bool is_large) {
    if (device->traits & CLT_DRIVER_NEEDS_NO_FLUSH)
        return;
    if (is_large)
        clFlush(device->queue);
    else
        clt_flush_soon(&device->flusher);
}

/* A kernel stores its receipt as it starts. Only a long one is likely to be killed after that. */
static bool is_short(const clt_launch *launch) {
    size_t bytes = 0;
    for (int i = 0; i < clt_operand_count(launch); i++) {
        const clt_view *view = clt_launch_operand(launch, i);
        bytes += view ? clt_view_bytes(view) : 0;
    }
    return bytes <= SHORT_KERNEL_BYTES;
}

/* One launch, which takes several grids if it is very large. */
typedef struct {
    clt_cl_kernel *kernel;
    const clt_launch *launch;
    clt_cl_command command;
    clt_cl_last_argument last;
    size_t last_bytes;
    bool is_refused;
} submission;

static clt_status enqueue_grid(submission *job, int64_t groups) {
    clt_context *context = job->launch->context;
    clt_cl_device *device = context->opencl;
    clt_cl_kernel *kernel = job->kernel;
    clt_cl_command *command = &job->command;
    const size_t items = (size_t)groups *kernel->group_size;
    /* PoCL compiles at the first launch, and crashes if the process exits meanwhile. */
    bool *has_run = &kernel->has_run[items >= CLT_LARGE_GRID];
    const bool logs = clt_logging();
    const cl_uint receipt = logs || !*has_run ? 0 : clt_cl_next_receipt(device);
    command->receipt = job->last.receipt = receipt && is_short(job->launch) ? receipt : 0;
    command->event = NULL;
    CLT_TRY(CLT_CL(clSetKernelArg, kernel->handle, kernel->variant.operand_count + 2,
                   job->last_bytes, &job->last));
    if (logs)
        clt_cl_drain(context);
    const double enqueued_at = logs ? clt_seconds_now() : 0;
    const clt_status status =
        CLT_CL(clEnqueueNDRangeKernel, device->queue, kernel->handle, 1, NULL,
               &items, &kernel->group_size, 0, NULL, command->receipt ? NULL : &command->event);
    /* Once a grid has started, no other kernel can take the launch over. */
    job->is_refused = status == CLT_DEVICE_ERROR && job->last.first_group == 0;
    CLT_TRY(status);
    clt_count(&context->counters.launches, 1);
    clt_cl_start_work(device, items >= CLT_LARGE_GRID);
    if (logs)
        log_time(context, command->event, enqueued_at);
    CLT_TRY(clt_cl_follow(context, command, !*has_run));
    *has_run = true;
    return CLT_OK;
}

/* Waits for the kernels so far, and returns if_raised if one of them has raised the flag. */
static clt_status collect_fault(clt_context *context, clt_status if_raised) {
    cl_uint fault = 0;
    clt_cl_device *device = context->opencl;
    clt_cl_request_receipts(device);
    const cl_int code = clEnqueueReadBuffer(device->queue, device->fault_flag, CL_TRUE, 0,
                                            sizeof fault, &fault, 0, NULL, NULL);
    if (code != CL_SUCCESS)
        clt_cl_drain(context);
    device->flag_is_stale |= code != CL_SUCCESS || fault;
    CLT_TRY(clt_cl_await(context, device->enqueued));
    CLT_TRY(clt_cl_check(code, "clEnqueueReadBuffer"));
    return fault ? if_raised : CLT_OK;
}

static clt_status submit(submission *job, const clt_grid *grid) {
    clt_context *context = job->launch->context;
    CLT_TRY(set_buffers(&job->command, job->kernel, job->launch));
    CLT_TRY(clear_stale_flag(context->opencl));
    job->last_bytes = clt_cl_pack_argument(&job->last, job->kernel, job->launch, grid);

    /* Some drivers go wrong with a grid of 2^31 work-items, so a larger launch takes several. */
    const int64_t most_groups = INT32_MAX / (int32_t)job->kernel->group_size;
    const int64_t groups = clt_cl_count_groups(context->opencl, job->kernel, grid);
    for (; job->last.first_group < groups; job->last.first_group += most_groups)
        CLT_TRY(enqueue_grid(job, clt_smaller(groups - job->last.first_group, most_groups)));
    return job->launch->fault == CLT_OK ? CLT_OK : collect_fault(context, job->launch->fault);
}

clt_status clt_cl_enqueue(bool *is_refused, clt_cl_kernel *kernel, const clt_launch *launch,
                          const clt_grid *grid) {
    submission job; /* clearing its argument would slow a small call down */
    job.kernel = kernel;
    job.launch = launch;
    job.command = (clt_cl_command){0};
    job.is_refused = false;
    const clt_status status = submit(&job, grid);
    *is_refused = job.is_refused;
    return status;
}
