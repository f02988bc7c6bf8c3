#include "backends/opencl/probe/vet.h"

#include "backends/opencl/probe/trial.h"

#include <stdlib.h>

/* The thread's error message has the cause. */
static clt_status reject(clt_cl_kernel *kernel, const clt_form *form, const clt_launch *launch) {
    clt_context *context = launch->context;
    /* The elementwise kernel's dtypes are in its program. */
    const bool has_dtype = form->source->function != NULL;
    if (asprintf(&kernel->rejection, "%s (%s): the %s%s%s kernel of %s is rejected: %s",
                 context->device.id, context->device.name,
                 has_dtype ? clt_dtype_name(launch->dtype) : "", has_dtype ? " " : "",
                 launch->kernel->name, form->source->path, clt_last_error()) < 0) {
        kernel->rejection = NULL;
        return clt_out_of_memory(CLT_MESSAGE_BYTES);
    }
    clt_count(&context->counters.rejected_kernels, 1);
    clt_write_log("%s", kernel->rejection);
    if (context->on_rejection && context->probe_policy != CLT_FAIL_ON_FAILED_KERNELS)
        context->on_rejection(kernel->rejection, context->rejection_data);
    return CLT_OK;
}

/* A refusal is not kept on disk, since its cause may pass. */
clt_status clt_cl_note_refusal(clt_cl_kernel *kernel, const clt_form *form,
                               const clt_launch *launch) {
    if (launch->context->probe_policy != CLT_REPLACE_FAILED_KERNELS)
        return CLT_DEVICE_ERROR;
    return reject(kernel, form, launch);
}

/* Returns CLT_MISMATCH at the first that fails. */
static clt_status run_probes(clt_cl_kernel *kernel, const clt_form *form, const clt_launch *launch,
                             bool is_large_grid) {
    const clt_probes *probes = form->probes ? form->probes : launch->kernel->probes;
    int suited = 0;
    for (int number = 0; number < probes->count; number++) {
        clt_probe probe;
        clt_grid grid;
        clt_open_probe(&probe, number, launch, &kernel->variant);
        clt_status status = probes->draw(&probe);
        if (status == CLT_OK && probe.launch.geometry &&
            clt_plan_for_variant(&grid, form, &kernel->variant, &probe.launch, &probe.processor)) {
            suited++;
            status = clt_cl_run_trial(kernel, &probe, &grid, is_large_grid);
        }
        clt_close_probe(&probe);
        CLT_TRY(status);
    }
    return suited ? CLT_OK : clt_fail(CLT_MISMATCH, "the library has no probe that suits it");
}

/* Returns CLT_MISMATCH if the kernel is wrong. */
static clt_status find_verdict(clt_cl_kernel *kernel, const clt_form *form,
                               const clt_launch *launch, clt_kernel_use use) {
    const bool has_failed = clt_has_failed(&kernel->verdicts);
    if (!has_failed && clt_has_passed(&kernel->verdicts, use))
        return CLT_OK;
    /* A known failure is run again only for its case. A race may pass this time. */
    if (!has_failed || launch->context->opencl->case_dir) {
        const double start = clt_seconds_now();
        CLT_TRY(run_probes(kernel, form, launch, use.is_large_grid));
        clt_write_log("%s: %s passed its probes, in %.1f ms", launch->context->device.id,
                      form->source->path, (clt_seconds_now() - start) * 1e3);
    }
    if (has_failed)
        return clt_fail(CLT_MISMATCH, "it failed a probe in an earlier run, as %s records",
                        kernel->verdicts.path ? kernel->verdicts.path : "the context");
    return clt_record_pass(&kernel->verdicts, use);
}

static clt_kernel_use use_of(const clt_cl_device *device, const clt_cl_kernel *kernel,
                             const clt_grid *grid) {
    const bool is_large_grid =
        device->traits & CLT_DRIVER_COMPILES_LARGE_GRIDS_APART &&
        clt_cl_count_groups(device, kernel, grid) *kernel->group_size >= CLT_LARGE_GRID;
    return (clt_kernel_use){is_large_grid, grid->task, grid->task_bytes};
}

static clt_status reject_if_wrong(clt_cl_kernel *kernel, const clt_form *form,
                                  const clt_launch *launch, const clt_grid *grid) {
    const clt_status status =
        find_verdict(kernel, form, launch, use_of(launch->context->opencl, kernel, grid));
    if (status == CLT_DEVICE_ERROR)
        return clt_cl_note_refusal(kernel, form, launch);
    if (status != CLT_MISMATCH)
        return status;
    CLT_TRY(reject(kernel, form, launch));
    return clt_record_failure(&kernel->verdicts);
}

clt_status clt_cl_vet(bool *is_trusted, clt_cl_kernel *kernel, const clt_form *form,
                      const clt_launch *launch, const clt_grid *grid) {
    const clt_probe_policy policy = launch->context->probe_policy;
    if (policy != CLT_SKIP_PROBES && !kernel->rejection)
        CLT_TRY(reject_if_wrong(kernel, form, launch, grid));
    *is_trusted = !kernel->rejection || policy == CLT_REPORT_FAILED_KERNELS;
    if (kernel->rejection && policy == CLT_FAIL_ON_FAILED_KERNELS)
        return clt_fail(CLT_MISMATCH, "%s", kernel->rejection);
    return CLT_OK;
}
