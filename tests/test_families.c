/* Reductions, indexing and the other pools through their typed functions: known values, and the
 * tuned forms against the reference loops on random layouts. */
#include "support/layouts.h"
#include "support/model.h"

#include <string.h>

#define ALL ((clt_dims){0})
#define ALONG(dim) ((clt_dims){1, {dim}, false})
#define RESULT(function, ...) take_result(function(&result, __VA_ARGS__))

static clt_tensor *result;

static clt_tensor *take_result(clt_status status) {
    OK(status);
    clt_tensor *taken = keep(result);
    result = NULL;
    return taken;
}

TEST(reductions_give_known_values) {
    const clt_tensor *x = FLOATS(SHAPE(2, 3), 4, -1, 4, 0, 7, 2);
    clt_tensor **at = slot();
    HOLDS(RESULT(clt_sum, x, ALL), ZERO_DIM, 16);
    HOLDS(RESULT(clt_mean, x, ((clt_dims){1, {0}, true})), SHAPE(1, 3), 2, 3, 3);
    HOLDS(RESULT(clt_amax, x, ALONG(-1)), SHAPE(2), 4, 7);
    HOLDS(RESULT(clt_amin, x, ((clt_dims){2, {1, 0}, false})), ZERO_DIM, -1);
    HOLDS(RESULT(clt_all, x, ALONG(1)), SHAPE(2), 1, 0);
    HOLDS(RESULT(clt_any, x, ALONG(0)), SHAPE(3), 1, 1, 1);
    HOLDS(RESULT(clt_argmax, x, ALONG(1)), SHAPE(2), 0, 1);
    HOLDS(RESULT(clt_argmin, x, ALL), ZERO_DIM, 1);
    HOLDS(RESULT(clt_min, NULL, x, 0, false), SHAPE(3), 0, -1, 2);
    HOLDS(RESULT(clt_max, at, x, 0, false), SHAPE(3), 4, 7, 4);
    HOLDS(*at, SHAPE(3), 0, 1, 0);
    at = slot();
    HOLDS(RESULT(clt_topk, at, x, 2, 1, true), SHAPE(2, 2), 4, 4, 7, 2);
    HOLDS(*at, SHAPE(2, 2), 0, 2, 1, 2);
    HOLDS(RESULT(clt_softmax, FLOATS(SHAPE(4), 9, -INFINITY, 9, -200), 0), SHAPE(4), 0.5, 0, 0.5,
          0);
    REFUSED(clt_amax(slot(), FLOATS(SHAPE(0, 2), 0), ALONG(0)), CLT_BAD_SHAPE, "no elements");
    REFUSED(clt_sum(slot(), x, ((clt_dims){2, {1, -1}, false})), CLT_BAD_ARGUMENT, "listed twice");
}

TEST(movement_gives_known_values) {
    const clt_tensor *x = counting(CLT_FLOAT32, SHAPE(2, 2));
    const clt_tensor *const pair[] = {x, TENSOR(CLT_INT8, SHAPE(2, 2), 9)};
    HOLDS(RESULT(clt_cat, 2, pair, 1), SHAPE(2, 4), 0, 1, 9, 9, 2, 3, 9, 9);
    HOLDS(RESULT(clt_stack, 2, pair, -1), SHAPE(2, 2, 2), 0, 9, 1, 9, 2, 9, 3, 9);
    HOLDS(RESULT(clt_pad, x, INTS(-1, 1, 1, 0), clt_int(7)), SHAPE(3, 2), 7, 7, 1, 7, 3, 7);
    HOLDS(RESULT(clt_gather, x, 1, TENSOR(CLT_INT64, SHAPE(2, 1), 1, 0)), SHAPE(2, 1), 1, 2);
    HOLDS(RESULT(clt_index_select, x, 0, TENSOR(CLT_INT32, SHAPE(3), 1, 1, 0)), SHAPE(3, 2), 2, 3,
          2, 3, 0, 1);
    HOLDS(RESULT(clt_nonzero, x), SHAPE(3, 2), 0, 1, 1, 0, 1, 1);
}

TEST(an_index_out_of_range_is_an_error_that_spares_the_input) {
    clt_tensor *x = counting(CLT_FLOAT32, SHAPE(3));
    static const double bad[] = {3, -1, 0x1p62};
    for (size_t i = 0; i < COUNT(bad); i++) {
        const clt_tensor *index = TENSOR(CLT_INT64, SHAPE(3), 2, bad[i], 0);
        REFUSED(clt_gather(&x, x, 0, index), CLT_BAD_INDEX, "out of range for a size of 3");
        REFUSED(clt_index_select(slot(), FLOATS(SHAPE(3, 0), 0), 0, index), CLT_BAD_INDEX,
                "index holds");
    }
    HOLDS(x, SHAPE(3), 0, 1, 2);
    HOLDS(RESULT(clt_gather, x, 0, TENSOR(CLT_INT64, SHAPE(1), 2)), SHAPE(1), 2);
}

TEST(pools_give_known_values) {
    const clt_tensor *line = FLOATS(SHAPE(1, 5), 2, 4, 9, 1, 3);
    clt_pool_params params = {.kernel_size = {3}, .stride = {2}, .padding = {1}};
    HOLDS(RESULT(clt_avg_pool1d, line, &params), SHAPE(1, 3), 2, 14.0f / 3, 4.0f / 3);
    params.exclude_pad = true;
    HOLDS(RESULT(clt_avg_pool1d, line, &params), SHAPE(1, 3), 3, 14.0f / 3, 2);
    const clt_tensor *plane = FLOATS(SHAPE(1, 1, 5), 2, 4, 9, 1, 3);
    HOLDS(RESULT(clt_adaptive_avg_pool2d, plane, 1, 2), SHAPE(1, 1, 2), 5, 13.0f / 3);
    HOLDS(RESULT(clt_adaptive_max_pool2d, NULL, plane, 1, 3), SHAPE(1, 1, 3), 4, 9, 3);

    clt_tensor *gradient = FLOATS(SHAPE(1, 5), 100);
    const clt_tensor *coming = FLOATS(SHAPE(1, 3), 1, 2, 4);
    OK(clt_max_pool1d_with_indices_backward(&gradient, coming, line, &params,
                                            TENSOR(CLT_INT64, SHAPE(1, 3), 1, 1, -1)));
    HOLDS(gradient, SHAPE(1, 5), 0, 3, 0, 0, 0);
    OK(clt_max_pool1d_with_indices_backward(&gradient, coming, line, &params,
                                            TENSOR(CLT_INT64, SHAPE(1, 3), 4, 2, 0)));
    HOLDS(gradient, SHAPE(1, 5), 4, 0, 2, 0, 1);
    REFUSED(clt_max_pool1d_with_indices_backward(&gradient, coming, line, &params,
                                                 TENSOR(CLT_INT64, SHAPE(1, 3), 1, 1, 5)),
            CLT_BAD_INDEX, "indices holds 5");
}

TEST(elementwise_functions_reach_their_ops) {
    const clt_tensor *x = FLOATS(SHAPE(3), -1.5, 0.25, 4);
    const clt_tensor *mask = RESULT(clt_gt_scalar, x, clt_int(0));
    HOLDS(mask, SHAPE(3), 0, 1, 1);
    HOLDS(RESULT(clt_div_scalar, x, clt_int(2), "floor"), SHAPE(3), -1, 0, 2);
    HOLDS(RESULT(clt_div, x, x, NULL), SHAPE(3), 1);
    HOLDS(RESULT(clt_rsub_scalar, x, clt_int(1), clt_int(2)), SHAPE(3), 4, 0.5, -7);
    HOLDS(RESULT(clt_clamp, x, clt_none(), clt_int(1)), SHAPE(3), -1.5, 0.25, 1);
    HOLDS(RESULT(clt_clamp_tensor, x, mask, NULL), SHAPE(3), 0, 1, 4);
    HOLDS(RESULT(clt_where, mask, x, mask), SHAPE(3), 0, 0.25, 4);
    HOLDS(RESULT(clt_where_scalar, mask, x, clt_int(8)), SHAPE(3), 8, 0.25, 4);
    HOLDS(RESULT(clt_masked_fill, x, mask, clt_int(8)), SHAPE(3), -1.5, 8, 8);
    HOLDS(RESULT(clt_round, x, 0), SHAPE(3), -2, 0, 4);
    HOLDS(RESULT(clt_leaky_relu, x, clt_float(0.5)), SHAPE(3), -0.75, 0.25, 4);
    HOLDS(RESULT(clt_sqrt, x), SHAPE(3), NAN, 0.5, 2);
    REFUSED(clt_gelu(slot(), x, "fast"), CLT_BAD_ARGUMENT, "must be 'none' or 'tanh'");
}

static twin input;

static int finish_case(void **state) {
    print_twin("input", &input);
    free_twin(&input);
    return release_all(state);
}

/* One NaN or infinity would hide a wrong order of additions. */
static void make_ordinary(void *elements, int64_t count, clt_dtype dtype) {
    for (int64_t i = 0; i < count; i++)
        model_store(elements, i, dtype, (number)draw(-9000, 9000) / 997);
}

/* Each dtype is another kernel, so OpenCL gets few. */
static void draw_input(shape extents, bool floats_only) {
    static const clt_dtype dtypes[] = {CLT_FLOAT32, CLT_BFLOAT16, CLT_FLOAT16, CLT_FLOAT64,
                                       CLT_BOOL,    CLT_UINT8,    CLT_INT32,   CLT_INT64};
    const int profile = clt_context_device(context)->profile;
    const int64_t choice = on_host()                       ? draw(0, floats_only ? 3 : 7)
                           : profile == CLT_PROFILE_MOBILE ? 3 * draw(0, 1)
                                                           : 0;
    draw_twin(&input, dtypes[choice], extents, NULL, one_in(2), one_in(4) ? NULL : make_ordinary);
}

static void compare_sides(const char *op, clt_arg second, clt_arg third, clt_arg fourth) {
    clt_tensor_list *results[SIDES] = {list(), list()};
    for (int side = 0; side < SIDES; side++)
        OK(clt_call(
            results[side], clt_op_find(op),
            (clt_arg[CLT_MAX_PARAMS]){clt_tensor_arg(input.view[side]), second, third, fourth},
            NULL));
    for (size_t i = 0; i < results[TESTED]->count; i++)
        SAME(results[TESTED]->items[i], results[REFERENCE]->items[i]);
}

#define INT(value) ((clt_arg){CLT_ARG_INT, .integer = (value)})
#define NONE ((clt_arg){0})

static void next_case(void) {
    free_twin(&input);
    assert_int_equal(release_all(NULL), 0);
}

TEST(random_lines_give_the_references_bits) {
    static const int64_t lengths[] = {1, 3, 31, 32, 80, 1024, 1025, 2500, 9000, 70000};
    static const int64_t others[] = {1, 1, 2, 3, 17, 300, 1100};
    seed_draws(setting("CLT_TEST_SEED", 1) * 4 + clt_context_device(context)->profile);
    for (budget left = make_budget(on_host() ? 120 : 25, 100); spend(&left); next_case()) {
        shape extents = SHAPE(DRAW_FROM(others), DRAW_FROM(lengths), DRAW_FROM(others));
        for (int dim = 0;
             dim < 3 && extents.sizes[0] * extents.sizes[1] * extents.sizes[2] > 150000; dim += 2)
            extents.sizes[dim] = dim ? 1 : 2;
        draw_input(extents, false);
        compare_sides("sum", one_in(4) ? (clt_arg){CLT_ARG_INTS, .ints = {INTS(0, 2)}} : INT(1),
                      NONE, NONE);
        compare_sides("amin", INT(1), NONE, NONE);
        compare_sides(one_in(2) ? "max" : "min", INT(1), NONE, NONE);
        compare_sides("topk", INT(1 + (draw(0, 2000) >> draw(0, 8)) % extents.sizes[1]), INT(1),
                      (clt_arg){CLT_ARG_BOOL, .flag = one_in(2)});
        compare_sides("nonzero", NONE, NONE, NONE);
        if (clt_dtype_is_float(input.dtype))
            compare_sides("softmax", INT(1), NONE, NONE);
    }
}

TEST(random_windows_give_the_references_bits) {
    seed_draws(setting("CLT_TEST_SEED", 2));
    for (budget left = make_budget(on_host() ? 200 : 30, 100); spend(&left); next_case()) {
        const int64_t taps = draw(1, 6);
        const int64_t width = one_in(8) ? 9000 : draw(taps, 70);
        draw_input(SHAPE(draw(1, 2), width > 70 ? 1 : draw(1, 40), draw(taps, 20), width), true);
        compare_sides("avg_pool2d", INT(taps), INT(draw(1, 3)), INT(draw(0, taps / 2)));
        compare_sides("adaptive_avg_pool2d", INT(draw(1, 30)), NONE, NONE);
        compare_sides("adaptive_max_pool2d", INT(draw(1, 30)),
                      (clt_arg){CLT_ARG_BOOL, .flag = true}, NONE);
    }
}

int main(void) {
    const struct CMUnitTest families[] = {
        ENTRY(reductions_give_known_values),
        ENTRY(movement_gives_known_values),
        ENTRY(an_index_out_of_range_is_an_error_that_spares_the_input),
        ENTRY(pools_give_known_values),
        ENTRY(elementwise_functions_reach_their_ops),
        cmocka_unit_test_teardown(random_lines_give_the_references_bits, finish_case),
        cmocka_unit_test_teardown(random_windows_give_the_references_bits, finish_case),
    };
    return RUN_TESTS(ON_EACH_ISA | ON_OPENCL | SLOW_ON_MOBILE, families) > 0;
}
