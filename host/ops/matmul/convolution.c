/* Lowers convolutions to products.
 *
 * Here the factors' out and right are images. Their left is the filters, whose dims are the groups,
 * a group's out channels, its in channels, the height and the width. */
#include "ops/matmul/convolution.h"
#include "ops/matmul/kernel.h"
#include "ops/matmul/matmul.h"
#include "program/run.h"

enum { GROUPS, OUT_CHANNELS, IN_CHANNELS, FILTER_HEIGHT, FILTER_WIDTH };

/* Makes a dim two, of which the first has `groups` positions. */
static void split_dim(clt_view *view, int dim, int64_t groups) {
    clt_view_add_dim(view, dim);
    view->sizes[dim] = groups;
    view->sizes[dim + 1] /= groups;
    view->strides[dim] = view->sizes[dim + 1] * view->strides[dim + 1];
}

/* Keeps `count` positions of a dim, `step` apart. */
static void slice_dim(clt_view *view, int dim, int64_t first, int64_t count, int64_t step) {
    clt_view_narrow(view, dim, count > 0 ? first : 0, count);
    view->strides[dim] *= count > 1 ? step : 1;
}

static bool has_even_pixels(const clt_view *image) {
    return image->sizes[CLT_HEIGHT] == 1 || image->sizes[CLT_WIDTH] == 1 ||
           image->strides[CLT_HEIGHT] == image->sizes[CLT_WIDTH] * image->strides[CLT_WIDTH];
}

/* An image with even pixels, as a matrix for each image and group, with a column for each pixel. */
static clt_view as_matrices(const clt_view *image, int64_t groups) {
    clt_view matrices = *image;
    if (image->sizes[CLT_WIDTH] == 1)
        matrices.strides[CLT_WIDTH] = image->strides[CLT_HEIGHT];
    matrices.sizes[CLT_WIDTH] *= image->sizes[CLT_HEIGHT];
    clt_view_remove_dims(&matrices, 1U << CLT_HEIGHT);
    split_dim(&matrices, CLT_CHANNELS, groups);
    return matrices;
}

static bool reads_one_position(const clt_window_axis *axis) {
    return axis->taps == 1 && axis->padding == 0 && (axis->outputs - 1) * axis->stride < axis->size;
}

static bool is_depthwise(const clt_view *filters) {
    return filters->sizes[OUT_CHANNELS] == 1 && filters->sizes[IN_CHANNELS] == 1;
}

/* The input's pixels that a 1 by 1 window reads. */
static clt_view sample_pixels(const clt_view *input, const clt_convolution *convolution) {
    clt_view pixels = *input;
    slice_dim(&pixels, CLT_HEIGHT, 0, convolution->y.outputs, convolution->y.stride);
    slice_dim(&pixels, CLT_WIDTH, 0, convolution->x.outputs, convolution->x.stride);
    return pixels;
}

/* The kernel's windows are the faster way to skip a planar image's pixels. */
static bool is_plain_product(const clt_factors *factors, const clt_convolution *convolution) {
    const clt_view *input = &factors->right.view;
    const bool is_strided = convolution->y.stride > 1 || convolution->x.stride > 1;
    return reads_one_position(&convolution->y) && reads_one_position(&convolution->x) &&
           !is_depthwise(&factors->left.view) && (!is_strided || clt_is_channels_last(input));
}

static clt_status multiply_pixels(clt_factors *factors, const clt_convolution *convolution) {
    clt_factor *input = &factors->right;
    const int *order =
        clt_is_channels_last(&input->view) ? CLT_CHANNELS_LAST_ORDER : CLT_PLANAR_ORDER;
    input->view = sample_pixels(&input->view, convolution);
    if (!has_even_pixels(&input->view))
        CLT_TRY(clt_make_dense(&input->view, &input->copy, input->view.dtype, order));
    input->view = as_matrices(&input->view, convolution->groups);
    factors->out.view = as_matrices(&factors->out.view, convolution->groups);
    factors->left.view.rank = IN_CHANNELS + 1;
    if (factors->has_bias) {
        split_dim(&factors->bias.view, 0, convolution->groups);
        clt_view_add_dim(&factors->bias.view, 2);
    }
    return clt_multiply_matrices(factors, NULL);
}

/* Only a depthwise convolution runs its vectors along the channels. Any other reads each element
 * many times, so one pass to make it planar costs little. */
static clt_status arrange_input(clt_factors *factors) {
    const clt_view *filters = &factors->left.view;
    clt_factor *input = &factors->right;
    const bool stays_interleaved =
        is_depthwise(filters) && clt_is_channels_last(&factors->out.view) &&
        filters->sizes[GROUPS] >= CLT_GRANULE_BYTES / (int64_t)sizeof(float) &&
        filters->sizes[FILTER_HEIGHT] * filters->sizes[FILTER_WIDTH] <= CLT_PRODUCT_BLOCK;
    return clt_make_dense(&input->view, &input->copy, input->view.dtype,
                          stays_interleaved ? CLT_CHANNELS_LAST_ORDER : CLT_PLANAR_ORDER);
}

static clt_matrix_strides strides_of_image(const clt_view *image, int64_t groups) {
    const clt_view matrices = as_matrices(image, groups);
    const int64_t *strides = matrices.strides;
    return (clt_matrix_strides){strides[0], strides[1], strides[2], strides[3]};
}

static clt_status multiply_windows(clt_factors *factors, const clt_convolution *convolution) {
    const clt_view *out = &factors->out.view;
    const clt_view *input = &factors->right.view;
    const clt_view *filters = &factors->left.view;
    const clt_dtype wide = clt_compute_dtype(out->dtype);
    CLT_TRY(arrange_input(factors));
    CLT_TRY(clt_make_dense(&factors->left.view, &factors->left.copy, wide, NULL));
    const int64_t rows = filters->sizes[OUT_CHANNELS];
    const int64_t depth = filters->sizes[IN_CHANNELS] * convolution->y.taps * convolution->x.taps;
    const int64_t bias_stride = factors->has_bias ? factors->bias.view.strides[0] : 0;
    clt_product product = {
        .outer = out->sizes[CLT_IMAGES],
        .inner = convolution->groups,
        .rows = rows,
        .columns = convolution->y.outputs * convolution->x.outputs,
        .depth = depth,
        .out = strides_of_image(out, convolution->groups),
        .left = {.inner = rows * depth, .row = depth},
        .right = strides_of_image(input, convolution->groups),
        .bias = {.inner = rows * bias_stride, .row = bias_stride},
        .alpha_bits = clt_value_of(factors->alpha, wide).u64,
        .beta_bits = clt_value_of(factors->beta, wide).u64,
        .has_windows = true,
        .y = convolution->y,
        .x = convolution->x,
    };
    /* The stride of a dim of size 1 could be anything, but that of the pixels is sound. */
    product.x.step = product.x.size * product.y.size > 1 ? product.right.column : 1;
    product.y.step = product.x.step * product.x.size;
    return clt_launch_product(&product, out, filters, input,
                              factors->has_bias ? &factors->bias.view : NULL);
}

/* A clt_factors_lowering. out must be dense. */
static clt_status convolve(clt_factors *factors, const void *convolution) {
    return is_plain_product(factors, convolution) ? multiply_pixels(factors, convolution)
                                                  : multiply_windows(factors, convolution);
}

/* A transposed convolution's outputs that are a stride apart are reached by the same taps, and are
 * an ordinary convolution with those taps alone. They are called a phase. */
typedef struct {
    clt_window_axis axis; /* of the ordinary convolution */
    int64_t first_tap, tap_step;
} phase;

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Tap t of input i lands on output i * stride - padding + t * dilation. */
static phase find_phase(const clt_window_axis *axis, int64_t first_output) {
    const int64_t common = greatest_common_divisor(axis->stride, axis->dilation);
    const int64_t reach = first_output + axis->padding;
    phase found = {.tap_step = axis->stride / common};
    while (found.first_tap < axis->taps &&
           (reach - found.first_tap * axis->dilation) % axis->stride != 0)
        found.first_tap++;
    found.axis = (clt_window_axis){
        .size = axis->size,
        .outputs = clt_divide_up(axis->outputs - first_output, axis->stride),
        .taps = clt_divide_up(axis->taps - found.first_tap, found.tap_step),
        .stride = 1,
        .padding = (found.first_tap * axis->dilation - reach) / axis->stride,
        .dilation = -(axis->dilation / common),
    };
    return found;
}

static clt_status convolve_phase(const clt_factors *whole, const clt_convolution *transposed,
                                 int64_t first_y, int64_t first_x) {
    const phase y = find_phase(&transposed->y, first_y);
    const phase x = find_phase(&transposed->x, first_x);
    clt_factors own = *whole;
    own.out.copy = own.left.copy = own.right.copy = own.bias.copy = NULL;
    slice_dim(&own.left.view, FILTER_HEIGHT, y.first_tap, y.axis.taps, y.tap_step);
    slice_dim(&own.left.view, FILTER_WIDTH, x.first_tap, x.axis.taps, x.tap_step);
    const clt_convolution ordinary = {transposed->groups, y.axis, x.axis};
    if (transposed->y.stride == 1 && transposed->x.stride == 1)
        return clt_lower_factors(&own, convolve, &ordinary);

    clt_view places = whole->out.view;
    slice_dim(&places, CLT_HEIGHT, first_y, y.axis.outputs, transposed->y.stride);
    slice_dim(&places, CLT_WIDTH, first_x, x.axis.outputs, transposed->x.stride);
    clt_view layout = places;
    clt_view_pack(&layout, clt_is_channels_last(&whole->out.view) ? CLT_CHANNELS_LAST_ORDER
                                                                  : CLT_PLANAR_ORDER);
    clt_tensor *dense = NULL;
    CLT_TRY(clt_tensor_allocate(&dense, clt_view_context(&places), &layout));
    own.out.view = dense->view;
    clt_status status = clt_lower_factors(&own, convolve, &ordinary);
    if (status == CLT_OK)
        status = clt_copy_view(&places, &dense->view);
    clt_release(dense);
    return status;
}

static clt_status convolve_phases(clt_factors *factors, const void *context) {
    const clt_convolution *transposed = context;
    CLT_TRY(arrange_input(factors));
    for (int64_t y = 0; y < clt_smaller(transposed->y.stride, transposed->y.outputs); y++) {
        for (int64_t x = 0; x < clt_smaller(transposed->x.stride, transposed->x.outputs); x++)
            CLT_TRY(convolve_phase(factors, transposed, y, x));
    }
    return CLT_OK;
}

static clt_factors find_factors(const clt_op_call *call, const clt_view *out) {
    clt_factors factors = {
        .out.view = clt_as_image(call, out),
        .left.view = clt_as_image(call, clt_view_arg(call, CLT_CONV_WEIGHT)),
        .right.view = clt_as_image(call, clt_view_arg(call, CLT_CONV_INPUT)),
        .has_bias = call->args[CLT_CONV_BIAS].kind != CLT_ARG_ABSENT,
        .alpha = clt_int(1),
        .beta = clt_int(1),
    };
    split_dim(&factors.left.view, 0, CLT_NOTES(const clt_convolution, call)->groups);
    if (factors.has_bias)
        factors.bias.view = *clt_view_arg(call, CLT_CONV_BIAS);
    return factors;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    clt_factors factors = find_factors(call, outputs[0]);
    return clt_lower_factors(&factors, convolve, call->notes);
}

static clt_status lower_transposed(const clt_op_call *call, const clt_view *const *outputs) {
    clt_factors factors = find_factors(call, outputs[0]);
    clt_swap_dims(&factors.left.view, OUT_CHANNELS);
    return clt_lower_factors(&factors, convolve_phases, call->notes);
}

static clt_status infer(clt_op_call *call) {
    return clt_infer_convolution(call, false);
}

static clt_status infer_transposed(clt_op_call *call) {
    return clt_infer_convolution(call, true);
}

const clt_op_logic clt_convolution_logic = {.infer = infer, .lower = lower};
const clt_op_logic clt_transposed_convolution_logic = {.infer = infer_transposed,
                                                       .lower = lower_transposed};
