/* Follows queued commands until they end. A driver queues without limit, and it need not report a
 * failed kernel anywhere but in its event.
 *
 * An event can cost as much as a small kernel. So in a long run of those, each stores a receipt in
 * place of having an event, and one read of the receipts tells which of them ran. */
#include "backends/opencl/device.h"
#include "core/fork.h"
#include "core/loss.h"

#include <stdlib.h>

enum {
    EVENTS_PER_READ = 8, /* a read of the receipts costs about as much as this many events */
    RECEIPTS_PER_READ = CLT_RECEIPTS / 4,
};

static clt_cl_command *command_at(clt_cl_device *device, uint64_t number) {
    return &device->in_flight[number % CLT_MOST_IN_FLIGHT];
}

cl_uint clt_cl_next_receipt(const clt_cl_device *device) {
    return device->enqueued - device->retired < EVENTS_PER_READ ? 0 : (cl_uint)device->enqueued;
}

static cl_int read_signals(clt_cl_device *device, size_t first, size_t count, cl_event *event) {
    return clEnqueueReadBuffer(device->queue, device->fault_flag, event == NULL,
                               first * sizeof(cl_uint), count * sizeof(cl_uint),
                               &device->signals[first], 0, NULL, event);
}

/* If this fails, the receipts will seem to be missing, and so will be read again. */
void clt_cl_request_receipts(clt_cl_device *device) {
    if (device->first_unread == device->end_of_unread)
        return;
    clt_cl_command *last = command_at(device, device->end_of_unread - 1);
    if (read_signals(device, clt_place_of_receipt((cl_uint)device->first_unread),
                     device->end_of_unread - device->first_unread, &last->event) != CL_SUCCESS)
        last->event = NULL;
    device->first_unread = device->end_of_unread;
}

static bool lacks_receipt(const clt_cl_device *device, const clt_cl_command *command) {
    return command->receipt &&
           device->signals[clt_place_of_receipt(command->receipt)] != command->receipt;
}

static void retire_oldest(clt_cl_device *device) {
    const clt_cl_command *command = command_at(device, device->retired++);
    if (command->event)
        clReleaseEvent(command->event);
    free(command->upload);
}

/* CL_COMPLETE, or an error code. */
static cl_int outcome_of(const clt_cl_device *device, const clt_cl_command *command) {
    if (command->receipt)
        return lacks_receipt(device, command) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                              : CL_COMPLETE;
    cl_int state = CL_COMPLETE;
    const cl_int waited = clWaitForEvents(1, &command->event);
    if (waited == CL_SUCCESS)
        return CL_COMPLETE;
    const cl_int code = clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                       sizeof state, &state, NULL);
    return code == CL_SUCCESS && state <= CL_COMPLETE ? state : waited;
}

/* Any kernel after a failed command may have read its output, so theirs are lost too. */
static void retire_after_error(clt_context *context) {
    clt_cl_device *device = context->opencl;
    clt_cl_drain(context);
    (void)read_signals(device, 1, CLT_RECEIPTS, NULL);
    device->first_unread = device->end_of_unread;
    cl_int failure = CL_COMPLETE;
    for (; device->retired < device->enqueued; retire_oldest(device)) {
        const clt_cl_command *command = command_at(device, device->retired);
        const cl_int outcome = outcome_of(device, command);
        failure = failure ? failure : outcome;
        const bool is_lost = command->upload ? outcome != CL_COMPLETE : failure != CL_COMPLETE;
        for (int i = 0; is_lost && i < command->output_count; i++)
            clt_lose_memory(context, command->outputs[i]);
    }
    if (failure) {
        device->failure = failure;
        device->failure_is_new = true;
        device->flag_is_stale = true;
    }
}

/* Moves `end` on until the commands before it include the read of each of their receipts. */
static uint64_t include_reads(clt_cl_device *device, uint64_t end) {
    if (device->first_unread < end)
        clt_cl_request_receipts(device);
    bool awaits_read = false;
    uint64_t number = device->retired;
    for (; number < end || (awaits_read && number < device->first_unread); number++) {
        const clt_cl_command *command = command_at(device, number);
        if (command->receipt)
            awaits_read = !command->event;
    }
    return number;
}

static bool have_all_run(clt_cl_device *device, uint64_t end) {
    cl_event events[CLT_MOST_IN_FLIGHT];
    cl_uint count = 0;
    /* The latest first, so that the driver sleeps only once. */
    for (uint64_t number = end; number > device->retired; number--) {
        if (command_at(device, number - 1)->event)
            events[count++] = command_at(device, number - 1)->event;
    }
    bool have_run = count == 0 || clWaitForEvents(count, events) == CL_SUCCESS;
    for (uint64_t number = device->retired; have_run && number < end; number++)
        have_run = !lacks_receipt(device, command_at(device, number));
    return have_run;
}

void clt_cl_retire(clt_context *context, uint64_t end) {
    clt_cl_device *device = context->opencl;
    end = include_reads(device, end);
    if (!have_all_run(device, end))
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
    const uint64_t number = device->enqueued++;
    *command_at(device, number) = *command;
    if (command->receipt) {
        if (device->first_unread == device->end_of_unread)
            device->first_unread = number;
        device->end_of_unread = number + 1;
    }
    /* So no read wraps round the end of the buffer, and the older half has always been asked for.
     */
    if ((number + 1) % RECEIPTS_PER_READ == 0)
        clt_cl_request_receipts(device);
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
    pthread_mutex_lock(&device->lock);
    const uint64_t end = device->enqueued;
    clt_cl_request_receipts(device);
    pthread_mutex_unlock(&device->lock);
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
