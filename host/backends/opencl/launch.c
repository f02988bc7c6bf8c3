/* Runs a launch by the first of its kernel's forms that the device can be trusted with, or else on
 * the host. */
#include "backends/opencl/probe/vet.h"
#include "core/fork.h"

/* Leaves *has_run false if a later form must take the launch. */
static clt_status try_form(bool *has_run, const clt_form *form, const clt_launch *launch,
                           const clt_grid *grid) {
    clt_cl_kernel *kernel = NULL;
    clt_status status = clt_cl_kernel_for(&kernel, launch->context, grid);
    if (status == CLT_DEVICE_ERROR)
        return clt_cl_note_refusal(kernel, form, launch);
    if (status != CLT_OK || !kernel || !kernel->handle)
        return status;

    bool is_trusted = false;
    status = clt_cl_vet(&is_trusted, kernel, form, launch, grid);
    if (status != CLT_OK || !is_trusted)
        return status;

    bool is_refused = false;
    status = clt_cl_enqueue(&is_refused, kernel, launch, grid);
    *has_run = !is_refused;
    return is_refused ? clt_cl_note_refusal(kernel, form, launch) : status;
}

static clt_status launch_best_form(const clt_launch *launch) {
    clt_context *context = launch->context;
    CLT_TRY(clt_require_own(context));
    if (!context->device.float64 && (launch->dtype == CLT_FLOAT64 || launch->needs_float64))
        return clt_cl_launch_on_host(launch);
    clt_grid grid;
    int next = 0;
    for (bool has_run = false; !has_run;) {
        const clt_form *form = clt_plan_next_form(&grid, &next, launch, &context->processor);
        if (!form)
            return clt_cl_launch_on_host(launch);
        if (grid.items == 0)
            return CLT_OK;
        CLT_TRY(try_form(&has_run, form, launch, &grid));
    }
    return CLT_OK;
}

clt_status clt_cl_launch(const clt_launch *launch) {
    pthread_mutex_t *lock = &launch->context->opencl->lock;
    pthread_mutex_lock(lock);
    const clt_status status = launch_best_form(launch);
    pthread_mutex_unlock(lock);
    return status;
}
