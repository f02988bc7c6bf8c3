/* Checks a convolution's arguments, and describes its result. */
#include "ops/matmul/convolution.h"

#include <inttypes.h>
#include <string.h>

enum { AXES = 2 };

static const clt_arg *arg_with_role(const clt_op_call *call, clt_role role, const char **name) {
    const clt_op *op = &call->row->op;
    int param = 0;
    while (op->params[param].role != role)
        param++;
    *name = op->params[param].name;
    return clt_arg_of(call, param);
}

/* Gives the values along y and x. One number stands for every convolved dim. Text, and the y of a
 * 1-D convolution, give `lowest`. */
static clt_status read_per_axis(int64_t values[AXES], const clt_op_call *call, clt_role role,
                                int64_t lowest) {
    const char *name = NULL;
    const clt_arg *arg = arg_with_role(call, role, &name);
    const int rank = call->row->op.window_rank;
    const bool is_list = arg->kind == CLT_ARG_INTS;
    const size_t count = is_list ? arg->ints.count : 1;
    if (count != 1 && count != (size_t)rank)
        return clt_fail(CLT_BAD_ARGUMENT, "%s has %zu values, and must have %s", name, count,
                        rank == 1 ? "1" : "1 or 2");
    values[0] = values[1] = lowest;
    for (int i = 0; i < rank && arg->kind != CLT_ARG_TEXT; i++) {
        const int64_t value = is_list ? arg->ints.values[count == 1 ? 0 : i] : arg->integer;
        if (value < lowest || value > INT32_MAX)
            return clt_fail(CLT_BAD_ARGUMENT,
                            "%s has %" PRId64 ", and must be from %" PRId64 " to %d", name, value,
                            lowest, INT32_MAX);
        values[AXES - rank + i] = value;
    }
    return CLT_OK;
}

clt_view clt_as_image(const clt_op_call *call, const clt_view *view) {
    clt_view image = *view;
    if (call->row->op.window_rank == 1)
        clt_view_add_dim(&image, image.rank - 1);
    if (image.rank < CLT_IMAGE_RANK)
        clt_view_add_dim(&image, CLT_IMAGES);
    return image;
}

bool clt_is_channels_last(const clt_view *image) {
    const int *order = CLT_CHANNELS_LAST_ORDER;
    const int64_t channel_stride = image->strides[CLT_CHANNELS];
    int64_t least_stride = 0;
    for (int i = 0; i < CLT_IMAGE_RANK; i++) {
        const int dim = order[i];
        const bool is_ambiguous = dim == CLT_IMAGES && least_stride == channel_stride;
        if (image->sizes[dim] == 0 || image->strides[dim] < least_stride || is_ambiguous)
            return false;
        least_stride = clt_work(image->strides[dim], image->sizes[dim]);
    }
    return channel_stride != 0;
}

static clt_status check_shapes(const clt_op_call *call) {
    const int convolved = call->row->op.window_rank;
    const clt_view *input = clt_view_arg(call, CLT_CONV_INPUT);
    const clt_view *weight = clt_view_arg(call, CLT_CONV_WEIGHT);
    if (input->rank != convolved + 1 && input->rank != convolved + 2)
        return clt_fail(CLT_BAD_SHAPE, "the input %s must have %d dims, or %d with a batch",
                        clt_view_shape(input).text, convolved + 1, convolved + 2);
    if (weight->rank != convolved + 2 || clt_view_is_empty(weight))
        return clt_fail(CLT_BAD_SHAPE, "weight %s must have %d dims, and must not be empty",
                        clt_view_shape(weight).text, convolved + 2);
    for (int i = 1; i <= convolved; i++) {
        const int64_t size = input->sizes[input->rank - i];
        if (size == 0)
            return clt_fail(CLT_BAD_SHAPE, "the input %s is empty at dim %d; only a batch may be",
                            clt_view_shape(input).text, input->rank - i);
        if (clt_larger(size, weight->sizes[weight->rank - i]) > INT32_MAX)
            return clt_fail(CLT_UNSUPPORTED, "a convolved dim of %s or %s is longer than %d",
                            clt_view_shape(input).text, clt_view_shape(weight).text, INT32_MAX);
    }
    return CLT_OK;
}

static clt_status count_out_channels(int64_t *count, const clt_op_call *call, int64_t groups,
                                     bool is_transposed) {
    const clt_view *input = clt_view_arg(call, CLT_CONV_INPUT);
    const clt_view *weight = clt_view_arg(call, CLT_CONV_WEIGHT);
    if (groups < 1)
        return clt_fail(CLT_BAD_ARGUMENT, "groups is %" PRId64 ", and must be 1 or more", groups);
    if (weight->sizes[0] % groups != 0)
        return clt_fail(CLT_BAD_SHAPE, "dim 0 of weight %s cannot be cut into %" PRId64 " groups",
                        clt_view_shape(weight).text, groups);
    const int64_t of_all_groups = weight->sizes[1] * groups;
    const int64_t expected = is_transposed ? weight->sizes[0] : of_all_groups;
    const int64_t channels = input->sizes[input->rank - call->row->op.window_rank - 1];
    if (channels != expected)
        return clt_fail(CLT_BAD_SHAPE,
                        "the input %s has %" PRId64 " channels, but weight %s with groups=%" PRId64
                        " needs %" PRId64,
                        clt_view_shape(input).text, channels, clt_view_shape(weight).text, groups,
                        expected);
    *count = is_transposed ? of_all_groups : weight->sizes[0];
    if (call->args[CLT_CONV_BIAS].kind == CLT_ARG_ABSENT)
        return CLT_OK;
    const clt_view *bias = clt_view_arg(call, CLT_CONV_BIAS);
    if (bias->rank != 1 || bias->sizes[0] != *count)
        return clt_fail(CLT_BAD_SHAPE, "bias has shape %s, but the result has %" PRId64 " channels",
                        clt_view_shape(bias).text, *count);
    return CLT_OK;
}

static int64_t window_extent(const clt_window_axis *axis) {
    return axis->dilation * (axis->taps - 1) + 1;
}

/* With 'same', any odd position of padding goes at the end. */
static clt_status count_outputs(clt_window_axis *axis, bool keeps_size) {
    if (keeps_size && axis->stride != 1)
        return clt_fail(CLT_BAD_ARGUMENT, "padding='same' needs a stride of 1, not %" PRId64,
                        axis->stride);
    const int64_t extent = window_extent(axis);
    const int64_t both_paddings = keeps_size ? extent - 1 : 2 * axis->padding;
    if (axis->size + both_paddings < extent)
        return clt_fail(CLT_BAD_SHAPE,
                        "the window spans %" PRId64 " positions, but the padded input has %" PRId64,
                        extent, axis->size + both_paddings);
    axis->padding = both_paddings / 2;
    axis->outputs = (axis->size + both_paddings - extent) / axis->stride + 1;
    return CLT_OK;
}

static clt_status count_transposed_outputs(clt_window_axis *axis, int64_t output_padding) {
    if (output_padding >= clt_larger(axis->stride, axis->dilation))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "output_padding has %" PRId64
                        ", and must be below the stride or the dilation",
                        output_padding);
    const int64_t whole = (axis->size - 1) * axis->stride + window_extent(axis) + output_padding;
    axis->outputs = whole - 2 * axis->padding;
    if (axis->outputs < 1)
        return clt_fail(CLT_BAD_SHAPE,
                        "a padding of %" PRId64 " leaves nothing of the result's %" PRId64
                        " positions",
                        axis->padding, whole);
    return CLT_OK;
}

static clt_status find_axes(clt_convolution *convolution, const clt_op_call *call,
                            bool is_transposed) {
    int64_t stride[AXES];
    int64_t padding[AXES];
    int64_t dilation[AXES];
    int64_t output_padding[AXES];
    CLT_TRY(read_per_axis(stride, call, CLT_ROLE_WINDOW_STRIDE, 1));
    CLT_TRY(read_per_axis(padding, call, CLT_ROLE_WINDOW_PADDING, 0));
    CLT_TRY(read_per_axis(dilation, call, CLT_ROLE_WINDOW_DILATION, 1));
    if (is_transposed)
        CLT_TRY(read_per_axis(output_padding, call, CLT_ROLE_OUTPUT_PADDING, 0));
    const char *name = NULL;
    const clt_arg *mode = arg_with_role(call, CLT_ROLE_WINDOW_PADDING, &name);
    const bool keeps_size = mode->kind == CLT_ARG_TEXT && strcmp(mode->text, "same") == 0;

    const clt_view input = clt_as_image(call, clt_view_arg(call, CLT_CONV_INPUT));
    const clt_view weight = clt_as_image(call, clt_view_arg(call, CLT_CONV_WEIGHT));
    for (int i = 0; i < AXES; i++) {
        clt_window_axis *axis = i == 0 ? &convolution->y : &convolution->x;
        *axis = (clt_window_axis){.size = input.sizes[CLT_HEIGHT + i],
                                  .taps = weight.sizes[CLT_HEIGHT + i],
                                  .stride = stride[i],
                                  .padding = padding[i],
                                  .dilation = dilation[i]};
        CLT_TRY(is_transposed ? count_transposed_outputs(axis, output_padding[i])
                              : count_outputs(axis, keeps_size));
    }
    return CLT_OK;
}

/* As in PyTorch, a 2-D result is channels-last if the input or the weight is. */
static clt_status describe_result(clt_op_call *call, const clt_convolution *convolution,
                                  int64_t channels) {
    const clt_view *given = clt_view_arg(call, CLT_CONV_INPUT);
    const clt_view input = clt_as_image(call, given);
    const clt_view weight = clt_as_image(call, clt_view_arg(call, CLT_CONV_WEIGHT));
    const int convolved = call->row->op.window_rank;
    clt_view *result = &call->results[0];
    CLT_TRY(clt_view_init(result, input.dtype, CLT_IMAGE_RANK,
                          (int64_t[]){input.sizes[CLT_IMAGES], channels, convolution->y.outputs,
                                      convolution->x.outputs}));
    if (convolved == 2 && (clt_is_channels_last(&input) || clt_is_channels_last(&weight)))
        clt_view_pack(result, CLT_CHANNELS_LAST_ORDER);
    const bool has_batch = given->rank == convolved + 2;
    clt_view_remove_dims(result, (has_batch ? 0 : 1U << CLT_IMAGES) |
                                     (convolved == 2 ? 0 : 1U << CLT_HEIGHT));
    return CLT_OK;
}

clt_status clt_infer_convolution(clt_op_call *call, bool is_transposed) {
    CLT_TRY(clt_check_factors(call));
    CLT_TRY(check_shapes(call));
    clt_convolution *convolution = CLT_NOTES(clt_convolution, call);
    const char *name = NULL;
    convolution->groups = arg_with_role(call, CLT_ROLE_GROUPS, &name)->integer;
    int64_t channels = 0;
    CLT_TRY(count_out_channels(&channels, call, convolution->groups, is_transposed));
    CLT_TRY(find_axes(convolution, call, is_transposed));
    return describe_result(call, convolution, channels);
}
