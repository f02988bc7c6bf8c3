/* interpolate: checks the arguments, and finds the result's size and layout. */
#include "ops/vision/resize.h"
#include "ops/vision/vision.h"

#include <inttypes.h>
#include <string.h>

enum {
    INPUT_PARAM,
    SIZE_PARAM,
    SCALE_PARAM,
    MODE_PARAM,
    ALIGN_PARAM,
    RECOMPUTE_PARAM,
    ANTIALIAS_PARAM
};

const char *const clt_interpolation_modes[] = {
    [CLT_INTERPOLATE_NEAREST] = "nearest",     [CLT_INTERPOLATE_NEAREST_EXACT] = "nearest-exact",
    [CLT_INTERPOLATE_LINEAR] = "linear",       [CLT_INTERPOLATE_BILINEAR] = "bilinear",
    [CLT_INTERPOLATE_TRILINEAR] = "trilinear", [CLT_INTERPOLATE_BICUBIC] = "bicubic",
    [CLT_INTERPOLATE_AREA] = "area",           NULL};

/* The rank of the input that each mode needs, or 0 if it takes any. */
static const int rank_of_mode[CLT_INTERPOLATE_AREA + 1] = {[CLT_INTERPOLATE_LINEAR] = 3,
                                                           [CLT_INTERPOLATE_BILINEAR] = 4,
                                                           [CLT_INTERPOLATE_TRILINEAR] = 5,
                                                           [CLT_INTERPOLATE_BICUBIC] = 4};

static bool is_set(const clt_op_call *call, int param) {
    return call->args[param].kind == CLT_ARG_BOOL && call->args[param].flag;
}

static clt_status read_filter(clt_filter *filter, const clt_op_call *call) {
    const char *name = clt_arg_of(call, MODE_PARAM)->text;
    *filter = (clt_filter){.align_corners = is_set(call, ALIGN_PARAM),
                           .antialias = is_set(call, ANTIALIAS_PARAM)};
    while (strcmp(clt_interpolation_modes[filter->mode], name) != 0)
        filter->mode++;
    if (rank_of_mode[filter->mode] == 0 && call->args[ALIGN_PARAM].kind != CLT_ARG_ABSENT)
        return clt_fail(CLT_BAD_ARGUMENT, "align_corners cannot be given with the mode '%s'", name);
    if (filter->antialias && rank_of_mode[filter->mode] != 4)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "antialias needs the mode 'bilinear' or 'bicubic', not '%s'", name);
    return CLT_OK;
}

static clt_status check_input(const clt_view *input, const clt_filter *filter) {
    const char *mode = clt_interpolation_modes[filter->mode];
    const int rank = rank_of_mode[filter->mode];
    if (input->rank < 3 || input->rank > 2 + CLT_MOST_RESIZED_DIMS)
        return clt_fail(CLT_BAD_SHAPE,
                        "the input %s must have a batch, channels, and 1 to 3 dims to resize",
                        clt_view_shape(input).text);
    if (rank != 0 && input->rank != rank)
        return clt_fail(CLT_BAD_SHAPE, "the mode '%s' needs an input of %d dims, not %s", mode,
                        rank, clt_view_shape(input).text);
    for (int dim = 1; dim < input->rank; dim++) {
        if (input->sizes[dim] == 0)
            return clt_fail(CLT_BAD_SHAPE, "the input %s is empty at dim %d; only a batch may be",
                            clt_view_shape(input).text, dim);
    }
    const bool takes_bytes = clt_picks_nearest(filter) || rank == 4;
    if (clt_kind_of(input->dtype) != CLT_KIND_FLOAT && !(takes_bytes && input->dtype == CLT_UINT8))
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, and the mode '%s' needs a float%s",
                        clt_dtype_name(input->dtype), mode, takes_bytes ? " or uint8" : "");
    return CLT_OK;
}

static clt_status check_size_args(const clt_op_call *call, const clt_view *input) {
    const clt_arg *size = &call->args[SIZE_PARAM];
    const clt_arg *scale = &call->args[SCALE_PARAM];
    const bool has_size = size->kind != CLT_ARG_ABSENT;
    if (has_size == (scale->kind != CLT_ARG_ABSENT))
        return clt_fail(CLT_BAD_ARGUMENT, "give either size or scale_factor%s",
                        has_size ? ", not both" : "");
    if (has_size && is_set(call, RECOMPUTE_PARAM))
        return clt_fail(CLT_BAD_ARGUMENT, "recompute_scale_factor needs scale_factor, not size");
    if (size->kind != CLT_ARG_INTS && scale->kind != CLT_ARG_FLOATS)
        return CLT_OK;
    const size_t count = has_size ? size->ints.count : scale->floats.count;
    if (count != (size_t)input->rank - 2)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "%s is a list of %zu, but the input %s has %d dims after its channels",
                        has_size ? "size" : "scale_factor", count, clt_view_shape(input).text,
                        input->rank - 2);
    return CLT_OK;
}

static clt_status apply_scale_factor(clt_resized_dim *dim, const clt_arg *scale, int number) {
    const double factor = scale->kind == CLT_ARG_FLOATS
                              ? scale->floats.values[number]
                              : clt_value_of(scale->scalar, CLT_FLOAT64).f64;
    const double size = (double)dim->input_size * factor;
    if (!(factor >= 0 && size < 0x1p62))
        return clt_fail(CLT_BAD_ARGUMENT, "scale_factor has %s, which gives no valid size",
                        clt_scalar_text(clt_float(factor)).text);
    dim->output_size = (int64_t)size;
    dim->scale_factor = factor;
    return CLT_OK;
}

/* Describes the input's dim number 2 + `number`. */
static clt_status find_dim(clt_resized_dim *dim, const clt_op_call *call, const clt_filter *filter,
                           int number) {
    const clt_arg *size = &call->args[SIZE_PARAM];
    const bool is_area = filter->mode == CLT_INTERPOLATE_AREA;
    *dim = (clt_resized_dim){.input_size = clt_view_arg(call, INPUT_PARAM)->sizes[2 + number]};
    if (size->kind == CLT_ARG_ABSENT)
        CLT_TRY(apply_scale_factor(dim, &call->args[SCALE_PARAM], number));
    else
        dim->output_size = size->kind == CLT_ARG_INTS ? size->ints.values[number] : size->integer;
    if (is_area || is_set(call, RECOMPUTE_PARAM))
        dim->scale_factor = 0;
    const int least = is_area ? 0 : 1;
    if (dim->output_size < least)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "the result's size at dim %d would be %" PRId64 ", and must be at least %d",
                        2 + number, dim->output_size, least);
    if (clt_larger(dim->input_size, dim->output_size) > INT32_MAX)
        return clt_fail(CLT_UNSUPPORTED, "dim %d cannot be resized from or to more than %d",
                        2 + number, INT32_MAX);
    return CLT_OK;
}

/* PyTorch's guess at a tensor's memory format: the strides grow from the channels, through the
 * other dims from the last, to the batch. */
static bool looks_channels_last(const clt_view *view) {
    if (view->rank < 4 || view->strides[1] == 0)
        return false;
    int64_t least = view->strides[1] * view->sizes[1];
    for (int dim = view->rank - 1; dim >= 2; dim--) {
        if (view->strides[dim] < least)
            return false;
        least = view->strides[dim] * view->sizes[dim];
    }
    return view->strides[0] >= least && least != view->strides[1];
}

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    clt_resizing *resizing = CLT_NOTES(clt_resizing, call);
    CLT_TRY(read_filter(&resizing->filter, call));
    CLT_TRY(check_input(input, &resizing->filter));
    CLT_TRY(check_size_args(call, input));
    clt_view *result = &call->results[0];
    *result = *input;
    for (int dim = 0; dim < CLT_MOST_RESIZED_DIMS; dim++) {
        const int own = input->rank - CLT_MOST_RESIZED_DIMS + dim;
        resizing->dims[dim] = CLT_SINGLE_POSITION;
        if (own < 2)
            continue;
        CLT_TRY(find_dim(&resizing->dims[dim], call, &resizing->filter, own - 2));
        result->sizes[own] = resizing->dims[dim].output_size;
    }
    CLT_TRY(clt_check_sizes(result));
    clt_pack_image(result, looks_channels_last(input));
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    return clt_resize(CLT_NOTES(const clt_resizing, call), outputs[0],
                      clt_view_arg(call, INPUT_PARAM));
}

const clt_op_logic clt_interpolate_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_STRIDED};
