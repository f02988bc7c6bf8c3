/* Max-pool's backward pass. */
#include "backends/cpu/loop.h"
#include "ops/pool/pool.h"
#include "ops/pool/probes.h"
#include "ops/reduce/index_range.h"
#include "ops/target.h"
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

static bool plan_planes(clt_grid *grid, const clt_launch *launch,
                        CLT_UNUSED const clt_processor *processor) {
    const clt_pool_geometry *pool = launch->geometry;
    *CLT_PARAMETERS(clt_pool_geometry, grid) = *pool;
    grid->items = pool->dims[CLT_BATCH].input_size * pool->dims[CLT_GROUP].input_size;
    grid->work = clt_work(pool->count, WORK_PER_OUTPUT);
    return true;
}

/* A work-item makes one element of the result, and checks one index. */
static bool plan_positions(clt_grid *grid, const clt_launch *launch,
                           CLT_UNUSED const clt_processor *processor) {
    const clt_pool_geometry *pool = launch->geometry;
    *CLT_PARAMETERS(clt_pool_geometry, grid) = *pool;
    grid->items = clt_larger(clt_view_count(launch->outputs.views[0]), pool->count);
    return true;
}

CLT_DEFINE_GPU_FORM(max_pool_backward_gpu, "kernels/pool/max_pool_backward_gpu_of.h",
                    plan_positions);
CLT_DEFINE_REFERENCE_FORM(max_pool_backward_reference, "kernels/pool/max_pool_backward_of.h",
                          plan_planes);
static const clt_kernel max_pool_backward_kernel = {
    "max_pool_backward",
    &clt_max_pool_backward_probes,
    {&max_pool_backward_gpu, &max_pool_backward_reference}};

static clt_status compute(const clt_view *out, const clt_pooling *call, const clt_view *gradients,
                          const clt_view *indices) {
    clt_pool_geometry pool;
    clt_find_pool_geometry(&pool, call->windows, call->pooled, out, gradients, NULL);
    clt_launch launch = {
        .kernel = &max_pool_backward_kernel,
        .context = clt_view_context(out),
        .dtype = out->dtype,
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(gradients, indices),
        .geometry = &pool,
        .fault = CLT_BAD_INDEX,
    };
    clt_status status = clt_dispatch(&launch);
    /* A GPU's form refuses an index that is outside its own window, which may yet be in the plane.
     */
    if (status == CLT_BAD_INDEX && clt_has_tuned_form(&launch)) {
        launch.reference_only = true;
        status = clt_dispatch(&launch);
    }
    const clt_pool_dim *dims = pool.dims;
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
        status = compute(outputs[0], pooling, &gradients, &indices);
    clt_release(copy_of_gradients);
    clt_release(copy_of_indices);
    return status;
}

const clt_op_logic clt_max_pool_backward_logic = {.infer = infer, .lower = lower};
