/* Layer norm: known values, the reference against the definition, and the tuned forms against the
 * reference. */
#include "support/layouts.h"
#include "support/model.h"

#include <math.h>
#include <stdlib.h>

#define EPS 1e-5

/* The expected values are PyTorch's. */
TEST(known_values) {
    const clt_tensor *x = FLOATS(SHAPE(2, 3), 1, 2, 6, -4, 0, 1);
    const clt_tensor *weight = FLOATS(SHAPE(3), 2, -1, 0.5);
    const clt_tensor *bias = FLOATS(SHAPE(3), 0.25, -0.5, 1);
    CLOSE(MADE_BY(clt_layer_norm, x, INTS(3), NULL, NULL, EPS), -0.92581911, -0.46290955, 1.3887287,
          -1.3887287, 0.46290955, 0.92581911);
    CLOSE(MADE_BY(clt_layer_norm, x, INTS(3), weight, bias, EPS), -1.6016382, -0.037090446,
          1.6943643, -2.5274573, -0.96290955, 1.4629096);
    CLOSE(MADE_BY(clt_layer_norm, x, INTS(3), NULL, bias, 4), -0.42936622, -0.83968311, 2.0190493,
          -0.76904933, -0.16031689, 1.6793662);
    CLOSE(MADE_BY(clt_layer_norm, x, INTS(2, 3), FLOATS(SHAPE(2, 3), 0.25, 0.5, 1.5, -1, 0, 0.25),
                  NULL, EPS),
          0, 0.16984146, 2.5476219, 1.6984146, 0, 0);
}

TEST(a_constant_line_gives_exact_zeros) {
    const clt_tensor *x = FLOATS(SHAPE(2, 777), 1000.1);
    HOLDS(MADE_BY(clt_layer_norm, x, INTS(777), NULL, NULL, EPS), SHAPE(2, 777), 0);
}

TEST(a_nan_or_an_infinity_spoils_only_its_own_line) {
    const clt_tensor *x = FLOATS(SHAPE(3, 2), 1, NAN, INFINITY, 1, 3, 5);
    HOLDS(MADE_BY(clt_layer_norm, x, INTS(2), NULL, NULL, 0), SHAPE(3, 2), NAN, NAN, NAN, NAN, -1,
          1);
}

TEST(the_out_may_be_an_input_and_the_input_may_be_empty) {
    clt_tensor *x = FLOATS(SHAPE(2), 3, 5);
    OK(clt_layer_norm(&x, x, INTS(2), x, x, 0));
    HOLDS(x, SHAPE(2), 0, 10);
    HOLDS(MADE_BY(clt_layer_norm, FLOATS(SHAPE(4, 0), 0), INTS(0), NULL, NULL, EPS), SHAPE(4, 0),
          0);
}

TEST(a_16_bit_input_may_have_float32_weights) {
    const clt_tensor *x = TENSOR(CLT_BFLOAT16, SHAPE(2), 3, 5);
    HOLDS(MADE_BY(clt_layer_norm, x, INTS(2), FLOATS(SHAPE(2), 1001), FLOATS(SHAPE(2), 1000), 0),
          SHAPE(2), -1, 2001);
}

TEST(bad_arguments_are_refused) {
    const clt_tensor *x = FLOATS(SHAPE(2, 3), 1);
    REFUSED(clt_layer_norm(slot(), x, INTS(2), NULL, NULL, EPS), CLT_BAD_SHAPE,
            "does not end with");
    REFUSED(clt_layer_norm(slot(), x, INTS(1, 2, 3), NULL, NULL, EPS), CLT_BAD_SHAPE,
            "does not end with");
    REFUSED(clt_layer_norm(slot(), x, 0, NULL, NULL, NULL, EPS), CLT_BAD_SHAPE,
            "at least one size");
    REFUSED(clt_layer_norm(slot(), x, INTS(3), x, NULL, EPS), CLT_BAD_SHAPE, "weight has shape");
    REFUSED(clt_layer_norm(slot(), x, INTS(3), NULL, TENSOR(CLT_FLOAT16, SHAPE(3), 1), EPS),
            CLT_BAD_DTYPE, "bias is float16");
    REFUSED(clt_layer_norm(slot(), TENSOR(CLT_INT32, SHAPE(3), 1), INTS(3), NULL, NULL, EPS),
            CLT_BAD_DTYPE, "must be a float");
}

enum { INPUT, WEIGHT, BIAS, OPERANDS };
static twin operands[OPERANDS];
static number offset; /* of the values that are drawn next */

static void make_ordinary(void *elements, int64_t count, clt_dtype dtype) {
    for (int64_t i = 0; i < count; i++)
        model_store(elements, i, dtype, offset + (number)draw(-9000, 9000) / 997);
}

static int finish_case(void **state) {
    for (int i = 0; i < OPERANDS; i++)
        free_twin(&operands[i]);
    return release_all(state);
}

static void draw_operands(clt_dtype dtype, int64_t lines, int64_t length) {
    offset =
        one_in(3) ? 3000 : 0; /* a mean that is far from zero costs a plain variance its digits */
    draw_twin(&operands[INPUT], dtype, SHAPE(lines, length), NULL, one_in(2), make_ordinary);
    offset = 0;
    draw_twin(&operands[WEIGHT], dtype, SHAPE(length), NULL, one_in(2), make_ordinary);
    draw_twin(&operands[BIAS], dtype, SHAPE(length), NULL, one_in(2), make_ordinary);
}

/* The gap between 1 and the next number. */
static number spacing(clt_dtype dtype) {
    switch (dtype) {
    case CLT_BFLOAT16:
        return 0x1p-7;
    case CLT_FLOAT16:
        return 0x1p-10;
    case CLT_FLOAT32:
        return 0x1p-23;
    default:
        return 0x1p-52;
    }
}

static void check_first_line(const clt_tensor *result, int64_t length, bool has_weight,
                             bool has_bias) {
    const clt_dtype dtype = clt_dtype_of(result);
    void *x = bytes_of(operands[INPUT].view[REFERENCE]);
    void *weights = bytes_of(operands[WEIGHT].view[REFERENCE]);
    void *biases = bytes_of(operands[BIAS].view[REFERENCE]);
    void *results = bytes_of(result);
    const number first = model_load(x, 0, dtype);
    number shift = 0; /* from the first element to the mean */
    for (int64_t i = 0; i < length; i++)
        shift += (model_load(x, i, dtype) - first) / length;
    number variance = 0;
    for (int64_t i = 0; i < length; i++)
        variance += powl(model_load(x, i, dtype) - first - shift, 2) / length;

    const number wide_spacing = fminl(spacing(dtype), spacing(CLT_FLOAT32));
    for (int64_t i = 0; i < length; i++) {
        const number normal = (model_load(x, i, dtype) - first - shift) / sqrtl(variance + EPS);
        const number weight = has_weight ? model_load(weights, i, dtype) : 1;
        const number expected = normal * weight + (has_bias ? model_load(biases, i, dtype) : 0);
        const number allowed = spacing(dtype) * fabsl(expected) +
                               8 * wide_spacing * (fabsl(normal) + 1) * (fabsl(weight) + 1);
        assert_true(fabsl(model_load(results, i, dtype) - expected) <= allowed);
    }
    free(x);
    free(weights);
    free(biases);
    free(results);
}

/* Each dtype is another kernel, so OpenCL gets few. */
static clt_dtype draw_dtype(void) {
    static const clt_dtype dtypes[] = {CLT_FLOAT32, CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT64};
    if (on_host())
        return DRAW_FROM(dtypes);
    return clt_context_device(context)->profile == CLT_PROFILE_MOBILE && one_in(2) ? CLT_FLOAT64
                                                                                   : CLT_FLOAT32;
}

TEST(random_lines_give_the_references_bits_and_the_definitions_values) {
    static const int64_t lengths[] = {1, 2, 31, 32, 33, 768, 1024, 1025, 5000, 40000};
    seed_draws(setting("CLT_TEST_SEED", 1) * 4 + clt_context_device(context)->profile);
    for (budget left = make_budget(on_host() ? 60 : 20, 100); spend(&left); finish_case(NULL)) {
        const int64_t length = DRAW_FROM(lengths);
        const bool has_weight = !one_in(4);
        const bool has_bias = !one_in(4);
        draw_operands(draw_dtype(), draw(1, length > 1025 ? 3 : 40), length);
        const clt_tensor *results[SIDES];
        for (int side = 0; side < SIDES; side++)
            results[side] = MADE_BY(clt_layer_norm, operands[INPUT].view[side], 1, &length,
                                    has_weight ? operands[WEIGHT].view[side] : NULL,
                                    has_bias ? operands[BIAS].view[side] : NULL, EPS);
        SAME(results[TESTED], results[REFERENCE]);
        check_first_line(results[REFERENCE], length, has_weight, has_bias);
    }
}

int main(void) {
    const struct CMUnitTest layer_norm[] = {
        ENTRY(known_values),
        ENTRY(a_constant_line_gives_exact_zeros),
        ENTRY(a_nan_or_an_infinity_spoils_only_its_own_line),
        ENTRY(the_out_may_be_an_input_and_the_input_may_be_empty),
        ENTRY(a_16_bit_input_may_have_float32_weights),
        ENTRY(bad_arguments_are_refused),
        cmocka_unit_test_teardown(random_lines_give_the_references_bits_and_the_definitions_values,
                                  finish_case),
    };
    return RUN_TESTS(ON_EACH_ISA | ON_OPENCL | SLOW_ON_MOBILE, layer_norm) > 0;
}
