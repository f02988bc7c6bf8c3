/* Max-pool's backward pass. */
#include "backends/cpu/loop.h"
#include "ops/pool/pool.h"
#include "ops/pool/probes.h"
#include "ops/reduce/index_range.h"
#include "ops/target.h"
#include "program/run.h"

enum {
    WORK_PER_OUTPUT = 48,
    MOST_VISITS = 2048, /* the outputs that a GPU's work-item looks at in one launch */
};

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

static int64_t count_planes(const clt_pool_geometry *pool) {
    return pool->dims[CLT_BATCH].input_size * pool->dims[CLT_GROUP].input_size;
}

static bool plan_planes(clt_grid *grid, const clt_launch *launch,
                        CLT_UNUSED const clt_processor *processor) {
    const clt_pool_backward *backward = launch->geometry;
    *CLT_PARAMETERS(clt_pool_backward, grid) = *backward;
    grid->items = count_planes(&backward->pool);
    grid->work = clt_work(grid->items * (backward->end - backward->first), WORK_PER_OUTPUT);
    return true;
}

/* A work-item makes one element of the result, and checks one index. */
static bool plan_positions(clt_grid *grid, const clt_launch *launch,
                           CLT_UNUSED const clt_processor *processor) {
    const clt_pool_backward *backward = launch->geometry;
    const clt_pool_geometry *pool = &backward->pool;
    const int64_t planes = count_planes(pool);
    grid->items = clt_larger(clt_view_count(launch->outputs.views[0]), pool->count);
    if (grid->items / planes > INT32_MAX)
        return false;
    int64_t step = pool->dims[CLT_LANE].output_size;
    clt_backward_axes *axes = CLT_PARAMETERS(clt_backward_axes, grid);
    *axes = (clt_backward_axes){.planes = planes,
                                .lanes = clt_make_radix(step),
                                .plane_inputs =
                                    (clt_i32)(clt_view_count(launch->outputs.views[0]) / planes),
                                .plane_outputs = (clt_i32)(pool->count / planes),
                                .continues = (clt_i32)backward->continues};
    for (int i = 2; i >= 0; i--) {
        const clt_pool_dim *dim = &pool->dims[CLT_DEPTH + i];
        if (!clt_fits_pool_axis(dim))
            return false;
        axes->axes[i] = clt_make_pool_axis(dim);
        axes->inputs[i] = clt_make_radix(dim->input_size);
        axes->strides[i] = clt_make_radix(dim->stride);
        axes->ranges[i] = (clt_span){(clt_i32)(backward->first / step),
                                     (clt_i32)clt_divide_up(backward->end, step)};
        step *= dim->output_size;
    }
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

/* The longest range of gradients in which at most MOST_VISITS windows span any one position. It has
 * whole outputs, rows or layers. */
static int64_t longest_gathered_range(const clt_pool_geometry *pool) {
    int64_t step = pool->dims[CLT_LANE].output_size;
    int64_t visits = 1;
    for (int d = CLT_WIDTH; d >= CLT_DEPTH; d--) {
        const clt_pool_dim *dim = &pool->dims[d];
        const int64_t windows =
            clt_smaller((dim->taps - 1) * dim->dilation / dim->stride + 1, dim->output_size);
        if (windows > MOST_VISITS / visits)
            return MOST_VISITS / visits * step;
        visits *= windows;
        step *= dim->output_size;
    }
    return step;
}

/* Launches once for each range of gradients. `backward` is the launch's geometry. */
static clt_status add_in_ranges(const clt_launch *launch, clt_pool_backward *backward,
                                int64_t length) {
    const int64_t count = backward->pool.count / count_planes(&backward->pool);
    for (backward->first = 0; backward->first < count; backward->first = backward->end) {
        backward->end = backward->first + clt_smaller(length, count - backward->first);
        CLT_TRY(clt_dispatch(launch));
        backward->continues = true;
    }
    return CLT_OK;
}

static clt_status add_on_gpu(clt_launch *launch, clt_pool_backward *backward) {
    if (clt_has_tuned_form(launch)) {
        const clt_status status =
            add_in_ranges(launch, backward, longest_gathered_range(&backward->pool));
        /* The form refuses an index that is outside its own window, which may yet be in the plane.
         */
        if (status != CLT_BAD_INDEX)
            return status;
    }
    CLT_TRY(clt_fill_view(launch->outputs.views[0], clt_int(0)));
    launch->reference_only = true;
    backward->continues = true;
    return add_in_ranges(launch, backward, MOST_VISITS);
}

static clt_status compute(const clt_view *out, const clt_pooling *call, const clt_view *gradients,
                          const clt_view *indices) {
    clt_pool_backward backward = {0};
    clt_find_pool_geometry(&backward.pool, call->windows, call->pooled, out, gradients, NULL);
    clt_launch launch = {
        .kernel = &max_pool_backward_kernel,
        .context = clt_view_context(out),
        .dtype = out->dtype,
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(gradients, indices),
        .geometry = &backward,
        .fault = CLT_BAD_INDEX,
    };
    const clt_status status = clt_is_tuned_for(launch.context, out->dtype, CLT_ON_GPU)
                                  ? add_on_gpu(&launch, &backward)
                                  : add_in_ranges(&launch, &backward, INT64_MAX);
    const clt_pool_dim *dims = backward.pool.dims;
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
