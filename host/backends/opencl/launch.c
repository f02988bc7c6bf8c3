/* Runs a launch by the first of its kernel's forms that the device can take, or else on the host.
 */
#include "backends/opencl/device.h"

/* Gives NULL if the form should not be compiled yet, or if the driver cannot run it. */
static clt_status find_kernel(clt_cl_kernel **kernel, clt_context *context, const clt_grid *grid) {
    switch (grid->compile) {
    case CLT_COMPILE_WHEN_IT_PAYS:
        return clt_cl_kernel_if_worthwhile(kernel, context, &grid->variant, grid->elements);
    case CLT_COMPILE_NEVER:
        *kernel = clt_cl_kernel_if_built(context->opencl, &grid->variant);
        return CLT_OK;
    default:
        return clt_cl_kernel_for(kernel, context, &grid->variant);
    }
}

static clt_status launch_best_form(const clt_launch *launch) {
    clt_context *context = launch->context;
    if (!context->device.float64 && (launch->dtype == CLT_FLOAT64 || launch->needs_float64))
        return clt_cl_launch_on_host(launch);
    clt_grid grid;
    int next = 0;
    while (clt_plan_next_form(&grid, &next, launch, &context->processor)) {
        if (grid.items == 0)
            return CLT_OK;
        clt_cl_kernel *kernel = NULL;
        CLT_TRY(find_kernel(&kernel, context, &grid));
        if (kernel)
            return clt_cl_enqueue(kernel, launch, &grid);
    }
    return clt_cl_launch_on_host(launch);
}

clt_status clt_cl_launch(const clt_launch *launch) {
    pthread_mutex_t *lock = &launch->context->opencl->lock;
    pthread_mutex_lock(lock);
    const clt_status status = launch_best_form(launch);
    pthread_mutex_unlock(lock);
    return status;
}
