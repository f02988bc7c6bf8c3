/* Runs a probe on the device and on the host. It shares no queue or buffer with the user's work. */
#include "backends/opencl/probe/trial.h"

#include "backends/cpu/backend.h"
#include "kernels/base/arithmetic_test.h"

#include <stdlib.h>
#include <string.h>

enum { CPU_WORKERS = 2 }; /* so that each has several items */

static clt_status copy_operands(clt_outcome *outcome, const clt_probe *probe) {
    for (int i = 0; i < CLT_MOST_LAUNCH_OPERANDS; i++) {
        const clt_probe_operand *operand = &probe->operands[i];
        if (!operand->memory)
            continue;
        outcome->memory[i] = malloc(operand->bytes);
        if (!outcome->memory[i])
            return clt_out_of_memory(operand->bytes);
        memcpy(outcome->memory[i], operand->memory, operand->bytes);
    }
    return CLT_OK;
}

static void free_outcome(const clt_outcome *outcome) {
    for (int i = 0; i < CLT_MOST_LAUNCH_OPERANDS; i++)
        free(outcome->memory[i]);
}

static clt_status run_on_host(clt_outcome *outcome, const clt_probe *probe, bool flushes) {
    CLT_TRY(copy_operands(outcome, probe));
    void *starts[CLT_MOST_LAUNCH_OPERANDS] = {0};
    for (int i = 0; i < CLT_MOST_LAUNCH_OPERANDS; i++) {
        if (outcome->memory[i])
            starts[i] = outcome->memory[i] + clt_view_byte_offset(&probe->operands[i].view);
    }
    const clt_float_state usual = clt_use_default_floats();
    if (flushes)
        clt_flush_denormals();
    outcome->flag = clt_run_reference(&probe->launch, starts) ? CLT_FOUND_BAD_DATA : 0;
    clt_restore_floats(&usual);
    return CLT_OK;
}

/* The kernel's buffers, in the order of its arguments: the operands, the flag and the scratch. */
typedef struct {
    int count;
    struct {
        cl_mem handle;
        void *contents; /* that it starts with, and is read back to; or NULL */
        size_t bytes;
    } each[CLT_MOST_LAUNCH_OPERANDS + 2];
} trial_buffers;

static clt_status add_buffer(trial_buffers *buffers, const clt_trial *trial, void *contents,
                             size_t bytes) {
    const clt_cl_device *device = trial->probe->launch.context->opencl;
    cl_int code = CL_SUCCESS;
    cl_mem handle = NULL;
    if (bytes)
        handle = clCreateBuffer(device->context, contents ? CL_MEM_COPY_HOST_PTR : 0, bytes,
                                contents, &code);
    CLT_TRY(clt_cl_check_allocation(code, "clCreateBuffer"));
    const int number = buffers->count++;
    buffers->each[number].handle = handle;
    buffers->each[number].contents = contents;
    buffers->each[number].bytes = bytes;
    return CLT_CL(clSetKernelArg, trial->kernel->handle, number, sizeof(cl_mem), &handle);
}

static clt_status set_arguments(trial_buffers *buffers, clt_trial *trial) {
    for (int i = 0; i < trial->kernel->variant.operand_count; i++)
        CLT_TRY(
            add_buffer(buffers, trial, trial->observed.memory[i], trial->probe->operands[i].bytes));
    CLT_TRY(add_buffer(buffers, trial, &trial->observed.flag, sizeof trial->observed.flag));
    CLT_TRY(add_buffer(buffers, trial, NULL, trial->scratch_bytes));
    return CLT_CL(clSetKernelArg, trial->kernel->handle, buffers->count, trial->last_bytes,
                  &trial->last);
}

static clt_status run_and_read(const trial_buffers *buffers, const clt_trial *trial,
                               cl_command_queue queue) {
    cl_event event = NULL;
    CLT_TRY(CLT_CL(clEnqueueNDRangeKernel, queue, trial->kernel->handle, 1, NULL,
                   &trial->work_items, &trial->kernel->group_size, 0, NULL, &event));
    clt_status status = CLT_CL(clWaitForEvents, 1, &event);
    clReleaseEvent(event);
    for (int i = 0; i < buffers->count && status == CLT_OK; i++) {
        if (buffers->each[i].contents)
            status = CLT_CL(clEnqueueReadBuffer, queue, buffers->each[i].handle, CL_TRUE, 0,
                            buffers->each[i].bytes, buffers->each[i].contents, 0, NULL, NULL);
    }
    if (status != CLT_OK) /* the driver must be done with the contents */
        clFinish(queue);
    return status;
}

static clt_status run_on_device(clt_trial *trial) {
    clt_cl_device *device = trial->probe->launch.context->opencl;
    cl_int code = CL_SUCCESS;
    if (!device->probe_queue)
        device->probe_queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    CLT_TRY(clt_cl_check(code, "clCreateCommandQueue"));
    CLT_TRY(copy_operands(&trial->observed, trial->probe));
    trial_buffers buffers = {0};
    clt_status status = set_arguments(&buffers, trial);
    if (status == CLT_OK)
        status = run_and_read(&buffers, trial, device->probe_queue);
    for (int i = 0; i < buffers.count; i++) {
        if (buffers.each[i].handle)
            clReleaseMemObject(buffers.each[i].handle);
    }
    return status;
}

/* A grid is made large by spare work-groups (kernels/base/prelude.cl). */
static void size_grid(clt_trial *trial, const clt_grid *grid, bool is_large_grid) {
    const clt_cl_device *device = trial->probe->launch.context->opencl;
    const int64_t group_size = (int64_t)trial->kernel->group_size;
    int64_t groups = clt_cl_count_groups(device, trial->kernel, grid);
    if (device->dialect.for_cpu) {
        groups = clt_smaller(groups, CPU_WORKERS);
        trial->scratch_bytes = (size_t)groups * CLT_SCRATCH_BYTES;
    }
    if (is_large_grid)
        groups = clt_larger(groups, clt_divide_up(CLT_LARGE_GRID + 1, group_size));
    trial->work_items = (size_t)(groups * group_size);
}

static clt_status run_and_judge(clt_trial *trial) {
    const clt_context *context = trial->probe->launch.context;
    CLT_TRY(run_on_device(trial));
    CLT_TRY(run_on_host(&trial->expected, trial->probe, false));
    if (!context->device.denormals)
        CLT_TRY(run_on_host(&trial->flushed, trial->probe, true));
    const clt_status status = clt_judge_trial(trial);
    if (status == CLT_MISMATCH && context->opencl->case_dir)
        clt_save_trial(trial, context->opencl->case_dir);
    return status;
}

clt_status clt_cl_run_trial(clt_cl_kernel *kernel, const clt_probe *probe, const clt_grid *grid,
                            bool is_large_grid) {
    clt_trial trial = {.kernel = kernel, .probe = probe};
    size_grid(&trial, grid, is_large_grid);
    trial.last_bytes = clt_cl_pack_argument(&trial.last, kernel, &probe->launch, grid);
    trial.last.probe_bits = CLT_BITS_OF_ONE;
    clt_count(&probe->launch.context->counters.probes, 1);
    const clt_status status = run_and_judge(&trial);
    kernel->has_run[trial.work_items >= CLT_LARGE_GRID] |= status == CLT_OK;
    free_outcome(&trial.observed);
    free_outcome(&trial.expected);
    free_outcome(&trial.flushed);
    return status;
}
