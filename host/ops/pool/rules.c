/* Checks a pool's input and parameters, and finds its windows. */
#include "ops/pool/pool.h"

#include <inttypes.h>
#include <string.h>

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

/* One number stands for every pooled dim. An absent argument, or an empty list of strides, leaves
 * the values as they are. */
static clt_status read_per_dim(int64_t *values, const clt_op_call *call, clt_role role) {
    const clt_op *op = &call->row->op;
    int param = 0;
    while (param < op->param_count && op->params[param].role != role)
        param++;
    if (param == op->param_count)
        return CLT_OK;
    const clt_arg *arg = clt_arg_of(call, param);
    const bool is_list = arg->kind == CLT_ARG_INTS;
    if (arg->kind == CLT_ARG_ABSENT ||
        (is_list && arg->ints.count == 0 && role == CLT_ROLE_WINDOW_STRIDE))
        return CLT_OK;
    if (is_list && arg->ints.count != 1 && arg->ints.count != (size_t)op->window_rank)
        return clt_fail(CLT_BAD_ARGUMENT, "%s has %zu entries, and must have 1 or %d",
                        op->params[param].name, arg->ints.count, op->window_rank);
    for (int i = 0; i < op->window_rank; i++)
        values[i] = is_list ? arg->ints.values[arg->ints.count == 1 ? 0 : i] : arg->integer;
    return CLT_OK;
}

/* Every field is spelled out: here a stride or a dilation of 0 is an error. */
static clt_status read_params(clt_pool_params *params, const clt_op_call *call) {
    *params = (clt_pool_params){.dilation = {1, 1, 1}};
    CLT_TRY(read_per_dim(params->kernel_size, call, CLT_ROLE_WINDOW_SIZE));
    memcpy(params->stride, params->kernel_size, sizeof params->stride);
    CLT_TRY(read_per_dim(params->stride, call, CLT_ROLE_WINDOW_STRIDE));
    CLT_TRY(read_per_dim(params->padding, call, CLT_ROLE_WINDOW_PADDING));
    return read_per_dim(params->dilation, call, CLT_ROLE_WINDOW_DILATION);
}

static clt_status begin(clt_pooling *pooling, const clt_view *input, int pooled) {
    pooling->input = input;
    pooling->pooled = pooled;
    pooling->result = *input;
    return check_input(input, pooled);
}

clt_status clt_find_pooling(clt_pooling *pooling, const clt_op_call *call, const clt_view *input,
                            bool ceil_mode) {
    clt_pool_params params;
    CLT_TRY(read_params(&params, call));
    CLT_TRY(begin(pooling, input, call->row->op.window_rank));
    CLT_TRY(check_params(&params, pooling->pooled));
    clt_view *result = &pooling->result;
    for (int i = 0; i < pooling->pooled; i++) {
        const int dim = result->rank - pooling->pooled + i;
        clt_pool_dim *window = &pooling->windows[i];
        *window = (clt_pool_dim){.input_size = pooling->input->sizes[dim],
                                 .taps = params.kernel_size[i],
                                 .stride = params.stride[i],
                                 .padding = params.padding[i],
                                 .dilation = params.dilation[i]};
        if (window->input_size > INT64_MAX / 2)
            return clt_fail(CLT_BAD_SHAPE, "the input %s is too large",
                            clt_view_shape(pooling->input).text);
        result->sizes[dim] = window->output_size = output_size(window, ceil_mode);
        if (window->output_size < 1)
            return clt_fail(CLT_BAD_SHAPE,
                            "the input %s is too small at dim %d for kernel_size %" PRId64
                            " with padding %" PRId64 " and dilation %" PRId64,
                            clt_view_shape(pooling->input).text, dim, window->taps, window->padding,
                            window->dilation);
    }
    return clt_check_sizes(result);
}

clt_status clt_find_adaptive_pooling(clt_pooling *pooling, const clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    int64_t sizes[2] = {0};
    CLT_TRY(read_per_dim(sizes, call, CLT_ROLE_OUTPUT_SIZE));
    CLT_TRY(begin(pooling, input, 2));
    const int height = input->rank - 2;
    const int64_t *input_plane = &input->sizes[height];
    int64_t *output_plane = &pooling->result.sizes[height];
    for (int i = 0; i < 2; i++) {
        output_plane[i] = sizes[i] == CLT_KEEP_SIZE ? input_plane[i] : sizes[i];
        pooling->windows[i] = (clt_pool_dim){input_plane[i], output_plane[i], .dilation = 1};
    }
    CLT_TRY(check_range("the input's plane", input_plane, 2, 1));
    CLT_TRY(check_range("output_size", output_plane, 2, 0));
    return clt_check_sizes(&pooling->result);
}

clt_status clt_infer_wanted_indices(clt_op_call *call, bool are_wanted) {
    if (are_wanted)
        clt_infer_indices(call);
    else if (call->outs[1])
        return clt_fail(CLT_BAD_ARGUMENT, "an out for the indices needs return_indices");
    return CLT_OK;
}
