/* Follows queued commands until they end. A driver need not report a failed kernel anywhere but in
 * its event, and it queues without limit. */
#include "backends/opencl/device.h"
#include "core/fork.h"
#include "core/loss.h"

static clt_cl_command *command_at(clt_cl_device *device, uint64_t number) {
    return &device->in_flight[number % CLT_MOST_IN_FLIGHT];
}

static void retire_oldest(clt_cl_device *device) {
    clReleaseEvent(command_at(device, device->retired++)->event);
}

/* CL_COMPLETE, or an error code. */
static cl_int outcome_of(cl_event event) {
    cl_int state = CL_COMPLETE;
    const cl_int waited = clWaitForEvents(1, &event);
    if (waited == CL_SUCCESS)
        return CL_COMPLETE;
    const cl_int code =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return code == CL_SUCCESS && state <= CL_COMPLETE ? state : waited;
}

/* Any command after a failed one may have read its output, so theirs are lost too. */
static void retire_after_error(clt_context *context) {
    clt_cl_device *device = context->opencl;
    cl_int failure = CL_COMPLETE;
    for (; device->retired < device->enqueued; retire_oldest(device)) {
        const clt_cl_command *command = command_at(device, device->retired);
        const cl_int outcome = outcome_of(command->event);
        failure = failure ? failure : outcome;
        for (int i = 0; failure && i < command->output_count; i++)
            clt_lose_memory(context, command->outputs[i]);
    }
    if (failure) {
        device->failure = failure;
        device->failure_is_new = true;
        device->flag_is_stale = true;
    }
}

void clt_cl_retire(clt_context *context, uint64_t end) {
    clt_cl_device *device = context->opencl;
    cl_event events[CLT_MOST_IN_FLIGHT];
    cl_uint count = 0;
    /* The latest first, so that the driver sleeps only once. */
    for (uint64_t number = end; number > device->retired; number--)
        events[count++] = command_at(device, number - 1)->event;
    if (count > 0 && clWaitForEvents(count, events) != CL_SUCCESS)
        retire_after_error(context);
    while (device->retired < end)
        retire_oldest(device);
}

static clt_status report_failure(clt_cl_device *device) {
    if (!device->failure_is_new)
        return CLT_OK;
    device->failure_is_new = false;
    return clt_cl_failure(device->failure, "a queued kernel or event");
}

clt_status clt_cl_await(clt_context *context, uint64_t end) {
    clt_cl_device *device = context->opencl;
    const bool was_new = device->failure_is_new; /* an earlier failure is not this call's */
    device->failure_is_new = false;
    clt_cl_retire(context, end);
    CLT_TRY(report_failure(device));
    device->failure_is_new = was_new;
    return CLT_OK;
}

clt_status clt_cl_follow(clt_context *context, const clt_cl_command *command, bool wait) {
    clt_cl_device *device = context->opencl;
    *command_at(device, device->enqueued++) = *command;
    if (!wait && device->enqueued - device->retired < CLT_MOST_IN_FLIGHT)
        return CLT_OK;
    /* Waiting for only the older half keeps the device busy. */
    return clt_cl_await(context, device->enqueued - (wait ? 0 : CLT_MOST_IN_FLIGHT / 2));
}

clt_status clt_cl_require_intact(clt_context *context, cl_mem buffer) {
    if (!clt_memory_is_lost(context, buffer))
        return CLT_OK;
    context->opencl->failure_is_new = false;
    return clt_cl_failure(context->opencl->failure,
                          "a tensor's contents are lost: a kernel that they depend on");
}

clt_status clt_cl_synchronize(clt_context *context) {
    CLT_TRY(clt_require_own(context));
    clt_cl_device *device = context->opencl;
    const uint64_t end = device->enqueued;
    const cl_int code = clFinish(device->queue);
    pthread_mutex_lock(&device->lock);
    clt_cl_retire(context, end);
    const clt_status status = report_failure(device);
    pthread_mutex_unlock(&device->lock);
    return status == CLT_OK ? clt_cl_check(code, "clFinish") : status;
}

void clt_cl_drain(clt_context *context) {
    if (clFinish(context->opencl->queue) != CL_SUCCESS)
        clFinish(context->opencl->queue); /* the first may have stopped at a failed command */
}
