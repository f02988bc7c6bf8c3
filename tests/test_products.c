/* Products and convolutions: their values, their refusals, and the order of their arithmetic. */
#include "support/harness.h"

#include <stdlib.h>

enum { BLOCK = 256 }; /* of the order that docs/semantics.md promises */

static unsigned seed = 1;

static int64_t between(int64_t lowest, int64_t highest) {
    return lowest + rand_r(&seed) % (highest - lowest + 1);
}

#define PICK(...) ((int64_t[]){__VA_ARGS__})[between(0, COUNT(((int64_t[]){__VA_ARGS__})) - 1)]

static clt_tensor *noise(clt_dtype dtype, shape extents) {
    double values[1009];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = (double)between(-100000, 100000) / 77777;
    return tensor_of(dtype, extents, COUNT(values), values);
}

/* The same values, with two dims swapped in memory. */
static clt_tensor *with_dims_swapped(const clt_tensor *tensor, int first, int second) {
    const clt_tensor *swapped = MADE_BY(clt_transpose, tensor, first, second);
    return MADE_BY(clt_transpose, MADE_BY(clt_contiguous, swapped), first, second);
}

static clt_tensor *channels_last(const clt_tensor *image) {
    const clt_tensor *pixels = MADE_BY(clt_permute, image, INTS(0, 2, 3, 1));
    return MADE_BY(clt_permute, MADE_BY(clt_contiguous, pixels), INTS(0, 3, 1, 2));
}

/* A sum in the promised order, made a term at a time. */
typedef struct {
    float total, chain;
    int terms;
} ordered_sum;

static void add_term(ordered_sum *sum, float a, float b) {
    sum->chain = fmaf(a, b, sum->chain);
    if (++sum->terms % BLOCK == 0) {
        sum->total += sum->chain;
        sum->chain = 0;
    }
}

static float with_bias(ordered_sum sum, float bias) {
    return sum.total + sum.chain + bias;
}

static clt_tensor *take_floats(shape extents, float *values) {
    clt_tensor *tensor =
        MADE_BY(clt_from_data, context, CLT_FLOAT32, extents.rank, extents.sizes, values);
    free(values);
    return tensor;
}

static clt_tensor *model_of_linear(const clt_tensor *const layer[3], int64_t rows, int64_t columns,
                                   int64_t depth) {
    float *input = bytes_of(layer[0]);
    float *weight = bytes_of(layer[1]);
    float *bias = bytes_of(layer[2]);
    float *out = calloc((size_t)(rows * columns), sizeof *out);
    for (int64_t i = 0; i < rows * columns; i++) {
        ordered_sum sum = {0};
        for (int64_t k = 0; k < depth; k++)
            add_term(&sum, input[i / columns * depth + k], weight[i % columns * depth + k]);
        out[i] = with_bias(sum, bias[i % columns]);
    }
    free(input);
    free(weight);
    free(bias);
    return take_floats(SHAPE(rows, columns), out);
}

TEST(a_product_keeps_its_order_in_every_layout) {
    static const int64_t sizes[][3] = {{1, 1, 700},   {1, 90, 600},  {3, 1100, 40}, {8, 33, 257},
                                       {21, 70, 530}, {130, 67, 20}, {600, 17, 9},  {100, 1, 300}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        const int64_t rows = sizes[i][0];
        const int64_t columns = sizes[i][1];
        const int64_t depth = sizes[i][2];
        const clt_tensor *layer[] = {noise(CLT_FLOAT32, SHAPE(rows, depth)),
                                     noise(CLT_FLOAT32, SHAPE(columns, depth)),
                                     noise(CLT_FLOAT32, SHAPE(columns))};
        const clt_tensor *expected = model_of_linear(layer, rows, columns, depth);
        const clt_tensor *inputs[] = {layer[0], with_dims_swapped(layer[0], 0, 1)};
        const clt_tensor *weights[] = {layer[1], with_dims_swapped(layer[1], 0, 1)};
        for (int layout = 0; layout < 4; layout++)
            SAME(MADE_BY(clt_linear, inputs[layout % 2], weights[layout / 2], layer[2]), expected);
        release_all(NULL);
    }
}

/* A square window over one image. Channels are those of a group. */
typedef struct {
    int64_t groups, in_channels, out_channels, height, width, taps, stride, padding, dilation;
} convolution;

static int64_t count_outputs(const convolution *call, int64_t size) {
    return (size + 2 * call->padding - call->dilation * (call->taps - 1) - 1) / call->stride + 1;
}

static ordered_sum sum_window(const convolution *call, const float *planes, const float *filter,
                              int64_t row, int64_t column) {
    ordered_sum sum = {0};
    const int64_t taps = call->taps;
    for (int64_t k = 0; k < call->in_channels * taps * taps; k++) {
        const int64_t channel = k / taps / taps;
        const int64_t y = row * call->stride - call->padding + k / taps % taps * call->dilation;
        const int64_t x = column * call->stride - call->padding + k % taps * call->dilation;
        const bool is_inside = y >= 0 && y < call->height && x >= 0 && x < call->width;
        add_term(&sum, filter[k],
                 is_inside ? planes[(channel * call->height + y) * call->width + x] : 0);
    }
    return sum;
}

static clt_tensor *model_of_convolution(const convolution *call, const clt_tensor *const layer[3]) {
    float *input = bytes_of(layer[0]);
    float *weight = bytes_of(layer[1]);
    float *bias = bytes_of(layer[2]);
    const int64_t channels = call->groups * call->out_channels;
    const int64_t height = count_outputs(call, call->height);
    const int64_t width = count_outputs(call, call->width);
    float *out = calloc((size_t)(channels * height * width), sizeof *out);
    for (int64_t i = 0; i < channels * height * width; i++) {
        const int64_t channel = i / width / height;
        const int64_t group = channel / call->out_channels;
        const float *planes = input + group * call->in_channels * call->height * call->width;
        const float *filter = weight + channel * call->in_channels * call->taps * call->taps;
        out[i] = with_bias(sum_window(call, planes, filter, i / width % height, i % width),
                           bias[channel]);
    }
    free(input);
    free(weight);
    free(bias);
    return take_floats(SHAPE(1, channels, height, width), out);
}

static clt_conv_params params_of(const convolution *call) {
    return (clt_conv_params){.stride = {call->stride, call->stride},
                             .padding = {call->padding, call->padding},
                             .dilation = {call->dilation, call->dilation},
                             .groups = call->groups};
}

static void draw_layer(const clt_tensor *layer[3], const convolution *call, clt_dtype dtype) {
    const int64_t filters = call->groups * call->out_channels;
    layer[0] = noise(dtype, SHAPE(1, call->groups * call->in_channels, call->height, call->width));
    layer[1] = noise(dtype, SHAPE(filters, call->in_channels, call->taps, call->taps));
    layer[2] = noise(dtype, SHAPE(filters));
}

TEST(a_convolution_keeps_its_order_in_either_layout) {
    static const convolution calls[] = {
        {1, 60, 18, 7, 7, 3, 1, 1, 1},  {1, 3, 9, 20, 37, 7, 2, 3, 1},
        {2, 4, 5, 13, 21, 2, 3, 0, 2},  {1, 300, 20, 5, 6, 1, 1, 0, 1},
        {1, 20, 20, 9, 9, 1, 2, 0, 1},  {70, 1, 1, 14, 14, 3, 1, 1, 1},
        {19, 1, 1, 9, 40, 5, 2, 2, 1},  {3, 1, 1, 60, 3, 9, 1, 4, 1},
        {17, 1, 1, 18, 18, 17, 1, 0, 1}};
    for (const convolution *call = calls; call < calls + COUNT(calls); call++) {
        const clt_tensor *layer[3];
        draw_layer(layer, call, CLT_FLOAT32);
        const clt_tensor *expected = model_of_convolution(call, layer);
        const clt_conv_params params = params_of(call);
        SAME(MADE_BY(clt_conv2d, layer[0], layer[1], layer[2], &params), expected);
        SAME(MADE_BY(clt_conv2d, channels_last(layer[0]), channels_last(layer[1]), layer[2],
                     &params),
             expected);
        release_all(NULL);
    }
}

static clt_tensor *on_reference(const clt_tensor *tensor) {
    return MADE_BY(clt_to_context, tensor, reference);
}

static clt_dtype draw_float_dtype(void) {
    return (clt_dtype)PICK(CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT32, CLT_FLOAT64);
}

static clt_tensor *draw_matrices(clt_dtype dtype, shape extents) {
    clt_tensor *matrices = noise(dtype, extents);
    return between(0, 1) ? matrices : with_dims_swapped(matrices, 1, 2);
}

TEST(random_products_equal_the_reference) {
    seed = (unsigned)setting("CLT_TEST_SEED", 1);
    for (int trial = 0; trial < 60; trial++) {
        const clt_dtype dtype = draw_float_dtype();
        const int64_t batch = between(1, 2);
        const int64_t rows = between(1, PICK(8, 40, 140));
        const int64_t columns = between(1, PICK(8, 40, 140));
        const int64_t depth = between(1, rows * columns > 1000 ? 60 : 600);
        const clt_tensor *bias = draw_matrices(dtype, SHAPE(1, PICK(1, rows), PICK(1, columns)));
        const clt_tensor *left = draw_matrices(dtype, SHAPE(batch, rows, depth));
        const clt_tensor *right = draw_matrices(dtype, SHAPE(batch, depth, columns));
        SAME(MADE_BY(clt_baddbmm, bias, left, right, clt_float(0.3), clt_float(-1.7)),
             MADE_BY(clt_baddbmm, on_reference(bias), on_reference(left), on_reference(right),
                     clt_float(0.3), clt_float(-1.7)));
        release_all(NULL);
    }
}

TEST(random_convolutions_equal_the_reference) {
    seed = (unsigned)setting("CLT_TEST_SEED", 1);
    for (int trial = 0; trial < 60; trial++) {
        convolution call = {between(1, 80), 1, 1, between(7, 12), between(7, 35)};
        if (between(0, 1))
            call = (convolution){between(1, 2), PICK(2, 9, 35), between(1, 18), 7, call.width};
        call.taps = between(1, 4);
        call.stride = between(1, 3);
        call.padding = between(0, 2);
        call.dilation = between(1, 2);
        const clt_tensor *layer[3];
        draw_layer(layer, &call, draw_float_dtype());
        const clt_tensor *input = between(0, 1) ? layer[0] : channels_last(layer[0]);
        const clt_conv_params params = params_of(&call);
        SAME(MADE_BY(clt_conv2d, input, layer[1], layer[2], &params),
             MADE_BY(clt_conv2d, on_reference(layer[0]), on_reference(layer[1]),
                     on_reference(layer[2]), &params));
        release_all(NULL);
    }
}

TEST(products_of_small_matrices) {
    const clt_tensor *a = FLOATS(SHAPE(2, 2), 1, 2, 3, 4);
    const clt_tensor *b = FLOATS(SHAPE(2, 2), 5, 6, 7, 8);
    const clt_tensor *vector = FLOATS(SHAPE(2), 1, -1);
    const clt_tensor *batch = FLOATS(SHAPE(2, 1, 1), 2, 3);
    HOLDS(MADE_BY(clt_mm, a, b), SHAPE(2, 2), 19, 22, 43, 50);
    HOLDS(MADE_BY(clt_matmul, a, vector), SHAPE(2), -1, -1);
    HOLDS(MADE_BY(clt_matmul, vector, vector), ZERO_DIM, 2);
    HOLDS(MADE_BY(clt_bmm, batch, batch), SHAPE(2, 1, 1), 4, 9);
    HOLDS(MADE_BY(clt_addmm, vector, a, b, clt_int(10), clt_none()), SHAPE(2, 2), 29, 12, 53, 40);
    HOLDS(MADE_BY(clt_baddbmm, FLOATS(ZERO_DIM, NAN), batch, batch, clt_int(0), clt_int(2)),
          SHAPE(2, 1, 1), 8, 18);
    HOLDS(MADE_BY(clt_linear, vector, b, NULL), SHAPE(2), -1, -1);
}

TEST(convolutions_of_small_images) {
    const clt_tensor *line = FLOATS(SHAPE(1, 3), 1, 2, 3);
    const clt_tensor *pair = FLOATS(SHAPE(1, 1, 2), 1, 10);
    HOLDS(MADE_BY(clt_conv1d, line, pair, NULL, NULL), SHAPE(1, 2), 21, 32);
    HOLDS(MADE_BY(clt_conv1d, line, pair, NULL, &(clt_conv_params){.same_padding = true}),
          SHAPE(1, 3), 21, 32, 3);
    const clt_conv_params spread = {.stride = {3, 2}, .output_padding = {1, 0}};
    HOLDS(MADE_BY(clt_conv_transpose1d, line, pair, FLOATS(SHAPE(1), 100), &spread), SHAPE(1, 9),
          101, 110, 100, 102, 120, 100, 103, 130, 100);
    HOLDS(MADE_BY(clt_conv_transpose2d, FLOATS(SHAPE(1, 1, 2), 1, 2),
                  FLOATS(SHAPE(1, 1, 1, 3), 1, 10, 100), NULL, &spread),
          SHAPE(1, 2, 5), 1, 10, 102, 20, 200, 0, 0, 0, 0, 0);
}

TEST(refusals_name_their_cause) {
    const clt_tensor *matrix = counting(CLT_FLOAT32, SHAPE(2, 3));
    const clt_tensor *square = counting(CLT_FLOAT32, SHAPE(3, 3));
    const clt_tensor *filters = counting(CLT_FLOAT32, SHAPE(4, 2, 2));
    REFUSED(clt_matmul(slot(), matrix, matrix), CLT_BAD_SHAPE, "sizes 3 and 2");
    REFUSED(clt_matmul(slot(), matrix, FLOATS(ZERO_DIM, 1)), CLT_BAD_SHAPE, "other has no dims");
    REFUSED(clt_mm(slot(), matrix, filters), CLT_BAD_SHAPE, "must have 2 dims");
    REFUSED(clt_mm(slot(), matrix, counting(CLT_INT32, SHAPE(3, 3))), CLT_BAD_DTYPE,
            "mat2 is int32");
    REFUSED(clt_addmm(slot(), square, matrix, square, clt_none(), clt_none()), CLT_BAD_SHAPE,
            "does not broadcast");
    REFUSED(clt_conv1d(slot(), square, filters, NULL, NULL), CLT_BAD_SHAPE, "has 3 channels");
    REFUSED(clt_conv1d(slot(), matrix, filters, matrix, NULL), CLT_BAD_SHAPE, "bias has shape");
    REFUSED(clt_conv1d(slot(), matrix, filters, NULL, &(clt_conv_params){.dilation = {3}}),
            CLT_BAD_SHAPE, "spans 4 positions");
    REFUSED(clt_conv1d(slot(), matrix, filters, NULL, &(clt_conv_params){.groups = 3}),
            CLT_BAD_SHAPE, "3 groups");
    const clt_conv_params strided_same = {.stride = {2}, .same_padding = true};
    REFUSED(clt_conv1d(slot(), matrix, filters, NULL, &strided_same), CLT_BAD_ARGUMENT,
            "stride of 1");
}

int main(void) {
    const struct CMUnitTest on_the_host[] = {
        ENTRY(products_of_small_matrices),
        ENTRY(convolutions_of_small_images),
        ENTRY(refusals_name_their_cause),
    };
    const struct CMUnitTest orders[] = {
        ENTRY(a_product_keeps_its_order_in_every_layout),
        ENTRY(a_convolution_keeps_its_order_in_either_layout),
    };
    const struct CMUnitTest random_calls[] = {
        ENTRY(random_products_equal_the_reference),
        ENTRY(random_convolutions_equal_the_reference),
    };
    return RUN_TESTS(ON_HOST, on_the_host) +
           RUN_TESTS(ON_EACH_ISA | ON_OPENCL | NOT_MOBILE, orders) +
           RUN_TESTS(ON_EACH_ISA, random_calls);
}
