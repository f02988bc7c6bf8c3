/* Max-pool's backward pass. */
#include "ops/movement.h"
#include "ops/pool.h"
#include "plan/task.h"

enum { WORK_PER_OUTPUT = 48 };

static clt_status check_operand(const clt_view *view, const char *name, clt_dtype dtype,
                                const clt_pooling *call) {
    CLT_TRY(clt_check_context(view, name, clt_view_context(call->input)));
    if (view->dtype != dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be %s", name,
                        clt_dtype_name(view->dtype), clt_dtype_name(dtype));
    if (!clt_same_shape(view, &call->result))
        return clt_fail(CLT_BAD_SHAPE, "%s has shape %s, but the pool's result has shape %s", name,
                        clt_view_shape(view).text, clt_view_shape(&call->result).text);
    return CLT_OK;
}

static clt_status launch(const clt_view *out, const clt_pooling *call, const clt_view *gradients,
                         const clt_view *indices) {
    clt_pool_plan plan;
    clt_make_pool_plan(&plan, call->windows, call->pooled, out, gradients, NULL);
    const clt_pool_dim *dims = plan.geometry.dims;
    clt_task task;
    clt_begin_task(&task, clt_view_context(out), CLT_ROUTINE_UNPOOL, out->dtype);
    task.geometry.windows = (clt_windows){.pool = plan.geometry};
    task.checks_indices = true;
    task.work = clt_work(plan.geometry.count, WORK_PER_OUTPUT);
    int64_t team_size = 0;
    CLT_TRY(clt_size_team(&team_size, &task, 0));
    if (task.shape == CLT_SHAPE_TEAM) {
        task.count = clt_divide_up(clt_larger(clt_view_count(out), plan.geometry.count), team_size);
        const clt_status status = clt_run_task(&task, gradients, indices, out, NULL);
        if (status != CLT_BAD_INDEX) /* an index outside its window may yet be in the plane */
            return status;
    }
    task.shape = CLT_SHAPE_ONE;
    task.count = dims[CLT_BATCH].input_size * dims[CLT_GROUP].input_size;
    const clt_status status = clt_run_task(&task, gradients, indices, out, NULL);
    const int64_t plane =
        dims[CLT_DEPTH].input_size * dims[CLT_HEIGHT].input_size * dims[CLT_WIDTH].input_size;
    return status == CLT_BAD_INDEX ? clt_report_bad_index(indices, "indices", -1, plane) : status;
}

static clt_status compute(const clt_view *out, const clt_pooling *call,
                          const clt_view *const *operands) {
    int order[CLT_MAX_RANK];
    clt_pool_order(order, out, call->pooled);
    clt_view dense[] = {*operands[0], *operands[1]};
    clt_tensor *copies[] = {NULL, NULL};
    clt_status status = CLT_OK;
    for (int i = 0; i < 2 && status == CLT_OK; i++)
        status = clt_make_dense(&dense[i], &copies[i], dense[i].dtype, order);
    if (status == CLT_OK)
        status = launch(out, call, &dense[0], &dense[1]);
    clt_release(copies[0]);
    clt_release(copies[1]);
    return status;
}

clt_status clt_unpool(clt_tensor **out, const clt_pooling *call, const clt_view *gradients,
                      const clt_view *indices) {
    clt_view layout = *call->input;
    if (clt_kind_of(layout.dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, and must be a float",
                        clt_dtype_name(layout.dtype));
    CLT_TRY(check_operand(gradients, "grad_output", layout.dtype, call));
    CLT_TRY(check_operand(indices, "indices", CLT_INT64, call));
    int order[CLT_MAX_RANK];
    clt_pool_order(order, &layout, call->pooled);
    clt_view_pack(&layout, order);
    const clt_view *const operands[] = {gradients, indices};
    clt_outputs outputs;
    clt_status status = clt_open_outputs(&outputs, out, NULL, &layout, operands, 2);
    if (status == CLT_OK && clt_view_count(&layout) > 0)
        status = compute(outputs.values, call, operands);
    return clt_close_outputs(&outputs, status);
}
