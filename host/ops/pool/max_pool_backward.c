/* Max-pool's backward pass. */
#include "ops/pool/pool.h"
#include "ops/reduce/index_range.h"
#include "ops/target.h"
#include "plan/task.h"
#include "program/run.h"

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

enum { GRADIENTS_PARAM, INPUT_PARAM, CEIL_MODE_PARAM = 6, INDICES_PARAM };

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    clt_pooling *pooling = CLT_NOTES(clt_pooling, call);
    CLT_TRY(clt_find_pooling(pooling, call, input, call->args[CEIL_MODE_PARAM].flag));
    if (clt_kind_of(input->dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, and must be a float",
                        clt_dtype_name(input->dtype));
    CLT_TRY(
        check_operand(clt_view_arg(call, GRADIENTS_PARAM), "grad_output", input->dtype, pooling));
    CLT_TRY(check_operand(clt_view_arg(call, INDICES_PARAM), "indices", CLT_INT64, pooling));
    int order[CLT_MAX_RANK];
    clt_pool_order(order, input, pooling->pooled);
    call->results[0] = *input;
    clt_view_pack(&call->results[0], order);
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_pooling *pooling = CLT_NOTES(const clt_pooling, call);
    int order[CLT_MAX_RANK];
    clt_pool_order(order, outputs[0], pooling->pooled);
    clt_view gradients = *clt_view_arg(call, GRADIENTS_PARAM);
    clt_view indices = *clt_view_arg(call, INDICES_PARAM);
    clt_tensor *copy_of_gradients = NULL;
    clt_tensor *copy_of_indices = NULL;
    clt_status status = clt_make_dense(&gradients, &copy_of_gradients, gradients.dtype, order);
    if (status == CLT_OK)
        status = clt_make_dense(&indices, &copy_of_indices, indices.dtype, order);
    if (status == CLT_OK)
        status = launch(outputs[0], pooling, &gradients, &indices);
    clt_release(copy_of_gradients);
    clt_release(copy_of_indices);
    return status;
}

const clt_op_logic clt_max_pool_backward_logic = {.infer = infer, .lower = lower};
