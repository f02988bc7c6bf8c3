/* The probes of products and convolutions. Each form takes those that suit it. */
#include "ops/matmul/kernel.h"

typedef enum { NO_BIAS, BIAS_OF_ROWS, BIAS_OF_COLUMNS } bias_kind;

typedef struct {
    int batch, rows, columns, depth;
    bias_kind bias;
    bool right_is_transposed, out_is_transposed, is_split;
} probed_matrices;

/* Between them they have each size of a CPU's tile, and quads that are aligned and are not. */
static const probed_matrices matrices[] = {
    {1, 134, 68, 20, BIAS_OF_COLUMNS},
    {1, 134, 136, 32, BIAS_OF_COLUMNS},
    {1, 70, 131, 32, NO_BIAS, .right_is_transposed = true},
    {1, 9, 12, 288, BIAS_OF_ROWS},
    {1, 9, 9, 288, .right_is_transposed = true, .is_split = true},
    {1, 70, 35, 19, BIAS_OF_ROWS, .right_is_transposed = true, .out_is_transposed = true},
    {1, 9, 20, 532, NO_BIAS, .right_is_transposed = true},
    {2, 10, 61, 5, BIAS_OF_ROWS},
    {2, 11, 7, 33, BIAS_OF_COLUMNS},
    {1, 9, 9, 261, .is_split = true},
    {2, 3, 70, 37, BIAS_OF_COLUMNS},
    {1, 2, 1100, 16, NO_BIAS},
    {1, 2, 1100, 16, BIAS_OF_COLUMNS, .right_is_transposed = true},
    {1, 2, 37, 277, BIAS_OF_ROWS, .right_is_transposed = true},
    {2, 4, 12, 264, .right_is_transposed = true, .is_split = true},
};

typedef struct {
    int images, groups, rows, channels; /* the last two in each group */
    clt_window_axis y, x;               /* their steps are filled in */
    bool is_channels_last;
} probed_windows;

#define AXIS(own_size, own_taps, own_stride, own_padding, own_dilation)                           \
    {                                                                                             \
        .size = (own_size), .taps = (own_taps), .stride = (own_stride), .padding = (own_padding), \
        .dilation = (own_dilation),                                                               \
        .outputs = ((own_size) + 2 * (own_padding) - (own_dilation) * ((own_taps)-1) - 1) /       \
                       (own_stride) +                                                             \
                   1                                                                              \
    }

static const probed_windows windows[] = {
    {1, 1, 7, 30, AXIS(5, 3, 1, 1, 1), AXIS(7, 3, 1, 1, 1)},
    {1, 1, 7, 32, AXIS(5, 3, 1, 1, 1), AXIS(7, 3, 1, 1, 1)},
    {1, 1, 132, 8, AXIS(11, 2, 1, 1, 2), AXIS(25, 2, 2, 1, 1)},
    {1, 1, 132, 2, AXIS(7, 2, 2, 1, 2), AXIS(37, 3, 2, 1, 1)},
    {2, 2, 5, 2, AXIS(6, 2, 1, 0, 1), AXIS(20, 3, 3, 2, 2)},
    {2, 6, 1, 1, AXIS(15, 3, 1, 1, 1), AXIS(19, 3, 1, 1, 1)},
    {1, 9, 1, 1, AXIS(7, 3, 2, 1, 1), AXIS(41, 5, 2, 2, 1)},
    {1, 3, 1, 1, AXIS(5, 2, 1, 1, 2), AXIS(20, 2, 3, 1, 1)},
    {1, 211, 1, 1, AXIS(5, 3, 1, 1, 1), AXIS(6, 2, 2, 1, 2), .is_channels_last = true},
};

enum {
    MATRIX_PROBES = sizeof matrices / sizeof *matrices,
    WINDOW_PROBES = sizeof windows / sizeof *windows,
};

static clt_matrix_strides dense_strides(const clt_product *product, int64_t rows, int64_t columns,
                                        bool is_transposed) {
    return (clt_matrix_strides){product->inner * rows * columns, rows * columns,
                                is_transposed ? 1 : columns, is_transposed ? rows : 1};
}

static void describe_matrices(clt_product *product, const probed_matrices *shape) {
    *product = (clt_product){1, shape->batch, shape->rows, shape->columns, shape->depth};
    product->out = dense_strides(product, shape->rows, shape->columns, shape->out_is_transposed);
    product->left = dense_strides(product, shape->rows, shape->depth, false);
    product->right =
        dense_strides(product, shape->depth, shape->columns, shape->right_is_transposed);
    product->bias.row = shape->bias == BIAS_OF_ROWS;
    product->bias.column = shape->bias == BIAS_OF_COLUMNS;
    product->block_stride = shape->is_split ? clt_count_outputs(product) : 0;
}

static void describe_windows(clt_product *product, const probed_windows *shape) {
    *product = (clt_product){shape->images,
                             shape->groups,
                             shape->rows,
                             shape->y.outputs * shape->x.outputs,
                             shape->channels * shape->y.taps * shape->x.taps,
                             .bias = {.inner = shape->rows, .row = 1},
                             .has_windows = true,
                             .y = shape->y,
                             .x = shape->x};
    product->out = dense_strides(product, shape->rows, product->columns, false);
    product->left = dense_strides(product, shape->rows, product->depth, false);
    product->right = dense_strides(product, shape->channels, shape->y.size * shape->x.size, false);
    product->x.step = 1;
    if (shape->is_channels_last) { /* and depthwise */
        product->out.inner = product->right.inner = 1;
        product->out.column = product->x.step = shape->groups;
    }
    product->y.step = product->x.step * shape->x.size;
}

static void draw_factors(clt_product *product, clt_probe *probe) {
    const clt_dtype wide = clt_compute_dtype(probe->launch.dtype);
    product->alpha_bits = clt_draw_ordinary_value(probe, wide).u64;
    product->beta_bits = clt_draw_ordinary_value(probe, wide).u64;
    probe->needs_exact_arithmetic = true;
}

/* One special value spoils a whole row or column of the result, so they are rare. */
static clt_status add_input(clt_probe *probe, int number, clt_dtype dtype, int64_t count) {
    const clt_probe_values values = {.special_one_in = (int)count / 2 + 16};
    return clt_add_probe_input(probe, number, dtype, count, values);
}

static clt_status add_bias(clt_probe *probe, int number, const clt_product *product) {
    const int64_t count = clt_larger(product->inner * product->rows, product->columns);
    return add_input(probe, number, probe->launch.dtype, count);
}

static clt_status draw_product(clt_probe *probe) {
    const clt_dtype dtype = probe->launch.dtype;
    const clt_dtype wide = clt_compute_dtype(dtype);
    clt_product *product = CLT_PROBE_GEOMETRY(clt_product, probe);
    if (probe->number < MATRIX_PROBES)
        describe_matrices(product, &matrices[probe->number]);
    else
        describe_windows(product, &windows[probe->number - MATRIX_PROBES]);
    draw_factors(product, probe);
    CLT_TRY(clt_add_probe_operand(probe, CLT_PRODUCT_OUT, product->block_stride ? wide : dtype,
                                  clt_count_outputs(product) * clt_count_split_blocks(product)));
    CLT_TRY(add_input(probe, CLT_PRODUCT_LEFT, wide, product->outer * product->left.outer));
    CLT_TRY(add_input(probe, CLT_PRODUCT_RIGHT, dtype, product->outer * product->right.outer));
    const bool has_bias = product->bias.row || product->bias.column;
    return has_bias ? add_bias(probe, CLT_PRODUCT_BIAS, product) : CLT_OK;
}

const clt_probes clt_product_probes = {MATRIX_PROBES + WINDOW_PROBES, draw_product};

static clt_status draw_sums_of_blocks(clt_probe *probe) {
    enum { OUT, SUMS, BIAS };
    const clt_dtype dtype = probe->launch.dtype;
    const bool has_bias = probe->number == 0;
    clt_product *product = CLT_PROBE_GEOMETRY(clt_product, probe);
    describe_matrices(product, &(probed_matrices){2, 9, 37, 5 * CLT_PRODUCT_BLOCK - 1,
                                                  BIAS_OF_COLUMNS, .out_is_transposed = has_bias});
    draw_factors(product, probe);
    const int64_t outputs = clt_count_outputs(product);
    CLT_TRY(clt_add_probe_operand(probe, OUT, dtype, outputs));
    CLT_TRY(add_input(probe, SUMS, clt_compute_dtype(dtype), outputs * clt_count_blocks(product)));
    return has_bias ? add_bias(probe, BIAS, product) : CLT_OK;
}

const clt_probes clt_add_blocks_probes = {2, draw_sums_of_blocks};
