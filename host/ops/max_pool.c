#include "ops/max_pool.h"

#include "check/checker.h"
#include "ops/overlap.h"
#include "ops/run.h"
#include "ops/target.h"
#include "plan/pool_plan.h"

#include <inttypes.h>

typedef struct {
    const clt_view *input;
    int pooled;
    clt_pool_dim windows[3];
} pool_call;

static clt_status check_input(const clt_view *input, int pooled) {
    if (input->rank != pooled + 1 && input->rank != pooled + 2)
        return clt_fail(CLT_BAD_SHAPE, "the input %s must have %d dims, or %d with a batch",
                        clt_view_shape(input).text, pooled + 1, pooled + 2);
    if (input->dtype == CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "the input is bool, which cannot be pooled");
    for (int dim = input->rank - pooled - 1; dim < input->rank; dim++) {
        if (input->sizes[dim] == 0)
            return clt_fail(CLT_BAD_SHAPE, "the input %s is empty at dim %d; only a batch may be",
                            clt_view_shape(input).text, dim);
    }
    return CLT_OK;
}

static clt_status check_range(const char *name, const int64_t *values, int count, int64_t lowest) {
    for (int i = 0; i < count; i++) {
        if (values[i] < lowest || values[i] > INT32_MAX)
            return clt_fail(CLT_BAD_ARGUMENT, "%s is %s, and each must be from %" PRId64 " to %d",
                            name, clt_shape_text(count, values).text, lowest, INT32_MAX);
    }
    return CLT_OK;
}

static clt_status check_params(const clt_pool_params *params, int pooled) {
    CLT_TRY(check_range("kernel_size", params->kernel_size, pooled, 1));
    CLT_TRY(check_range("stride", params->stride, pooled, 1));
    CLT_TRY(check_range("padding", params->padding, pooled, 0));
    CLT_TRY(check_range("dilation", params->dilation, pooled, 1));
    for (int i = 0; i < pooled; i++) {
        if (params->padding[i] > params->kernel_size[i] / 2)
            return clt_fail(CLT_BAD_ARGUMENT, "padding %s is more than half of kernel_size %s",
                            clt_shape_text(pooled, params->padding).text,
                            clt_shape_text(pooled, params->kernel_size).text);
    }
    return CLT_OK;
}

/* 0 if no window fits. */
static int64_t output_size(const clt_pool_dim *dim, bool ceil_mode) {
    const int64_t room = dim->input_size + 2 * dim->padding - dim->dilation * (dim->taps - 1) - 1 +
                         (ceil_mode ? dim->stride - 1 : 0);
    if (room < 0)
        return 0;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): check_params refuses a stride of 0 */
    const int64_t last = room / dim->stride;
    /* In ceil mode the last window must start before the padding at the far end. */
    return ceil_mode && last * dim->stride >= dim->input_size + dim->padding ? last : last + 1;
}

static clt_status find_windows(pool_call *call, clt_view *result, const clt_pool_params *params) {
    *result = *call->input;
    for (int i = 0; i < call->pooled; i++) {
        const int dim = result->rank - call->pooled + i;
        clt_pool_dim *window = &call->windows[i];
        *window = (clt_pool_dim){.input_size = call->input->sizes[dim],
                                 .taps = params->kernel_size[i],
                                 .stride = params->stride[i],
                                 .padding = params->padding[i],
                                 .dilation = params->dilation[i]};
        if (window->input_size > INT64_MAX / 2)
            return clt_fail(CLT_BAD_SHAPE, "the input %s is too large",
                            clt_view_shape(call->input).text);
        result->sizes[dim] = window->output_size = output_size(window, params->ceil_mode);
        if (window->output_size < 1)
            return clt_fail(CLT_BAD_SHAPE,
                            "the input %s is too small at dim %d for kernel_size %" PRId64
                            " with padding %" PRId64 " and dilation %" PRId64,
                            clt_view_shape(call->input).text, dim, window->taps, window->padding,
                            window->dilation);
    }
    return CLT_OK;
}

static clt_status launch(const pool_call *call, const clt_view *values, const clt_view *indices) {
    clt_context *context = clt_view_context(call->input);
    clt_pool_plan plan;
    clt_make_pool_plan(&plan, call->windows, call->pooled, call->input, values, indices);
    return context->backend->max_pool(context, &plan);
}

/* Any output that may overlap the input or the other output is computed into a temporary. */
static clt_status run(const pool_call *call, const clt_view *values, const clt_view *indices) {
    if (clt_view_count(values) == 0)
        return CLT_OK;
    const clt_overlap between = indices ? clt_overlap_of(values, indices) : CLT_APART;
    if (between == CLT_IDENTICAL)
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same memory");
    const clt_view *const outputs[] = {values, indices};
    const clt_view *written[] = {values, indices};
    clt_tensor *temporaries[] = {NULL, NULL};
    clt_status status = CLT_OK;
    for (int i = 0; i < 2 && outputs[i] && status == CLT_OK; i++) {
        if (between == CLT_APART && clt_overlap_of(outputs[i], call->input) == CLT_APART)
            continue;
        status = clt_tensor_like(&temporaries[i], clt_view_context(values), outputs[i]->dtype,
                                 outputs[i]);
        if (status == CLT_OK)
            written[i] = &temporaries[i]->view;
    }
    if (status == CLT_OK)
        status = launch(call, written[0], written[1]);
    for (int i = 0; i < 2; i++) {
        if (temporaries[i] && status == CLT_OK)
            status = clt_copy_view(outputs[i], written[i]);
        clt_release(temporaries[i]);
    }
    return status;
}

static clt_status open_output(clt_target *target, clt_tensor **slot, const char *name,
                              const clt_view *result, const clt_view *input) {
    if (*slot && (*slot)->view.dtype != result->dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be %s", name,
                        clt_dtype_name((*slot)->view.dtype), clt_dtype_name(result->dtype));
    return clt_open_target(target, slot, name, result, &input, 1);
}

static clt_status run_with_indices(const pool_call *call, const clt_view *values,
                                   clt_tensor **indices) {
    clt_view result = *values;
    result.dtype = CLT_INT64;
    clt_target target;
    CLT_TRY(open_output(&target, indices, "indices", &result, call->input));
    return clt_close_target(&target, run(call, values, target.view));
}

clt_status clt_max_pool(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int pooled,
                        const clt_pool_params *params) {
    CLT_REQUIRE(out);
    CLT_REQUIRE(input);
    if (indices && (indices == out || (*out && *out == *indices)))
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same tensor");
    pool_call call = {.input = &input->view, .pooled = pooled};
    clt_view result;
    CLT_TRY(check_input(call.input, pooled));
    CLT_TRY(check_params(params, pooled));
    CLT_TRY(find_windows(&call, &result, params));
    clt_target target;
    CLT_TRY(open_output(&target, out, "out", &result, call.input));
    return clt_close_target(&target, indices ? run_with_indices(&call, target.view, indices)
                                             : run(&call, target.view, NULL));
}

static clt_status with_defaults(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                int pooled, const clt_pool_params *params) {
    CLT_REQUIRE(params);
    clt_pool_params full = *params;
    bool has_stride = false;
    bool has_dilation = false;
    for (int i = 0; i < pooled; i++) {
        has_stride |= params->stride[i] != 0;
        has_dilation |= params->dilation[i] != 0;
    }
    for (int i = 0; i < pooled; i++) {
        full.stride[i] = has_stride ? params->stride[i] : params->kernel_size[i];
        full.dilation[i] = has_dilation ? params->dilation[i] : 1;
    }
    if (!out || out == indices || !clt_needs_check(input))
        return clt_max_pool(out, indices, input, pooled, &full);
    static const char *const names[] = {"max_pool1d", "max_pool2d", "max_pool3d"};
    const clt_arg args[] = {{CLT_ARG_TENSOR, .tensor = input},
                            {CLT_ARG_INTS, .ints = {pooled, full.kernel_size}},
                            {CLT_ARG_INTS, .ints = {pooled, full.stride}},
                            {CLT_ARG_INTS, .ints = {pooled, full.padding}},
                            {CLT_ARG_INTS, .ints = {pooled, full.dilation}},
                            {CLT_ARG_BOOL, .flag = full.ceil_mode},
                            {CLT_ARG_BOOL, .flag = indices != NULL}};
    return clt_call_for(out, indices, names[pooled - 1], args);
}

clt_status clt_max_pool1d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                          const clt_pool_params *params) {
    return clt_named("max_pool1d", with_defaults(out, indices, input, 1, params));
}

clt_status clt_max_pool2d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                          const clt_pool_params *params) {
    return clt_named("max_pool2d", with_defaults(out, indices, input, 2, params));
}

clt_status clt_max_pool3d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                          const clt_pool_params *params) {
    return clt_named("max_pool3d", with_defaults(out, indices, input, 3, params));
}
