/* Pools whose windows lie at the boundaries between tiles, parts and slides. The tuned forms must
 * match the reference loops, and averages must match their definition. */
#include "support/layouts.h"
#include "support/model.h"

#include <stdlib.h>

enum { DEPTH, HEIGHT, WIDTH };

/* Every case is a 3-D pool, since the others are lowered as that is. */
typedef struct {
    int64_t channels;
    int64_t sizes[3];
    clt_pool_params params;
    bool channels_last;
} pool_case;

#define LINE(length, taps, step, pad, gap)                                                   \
    {1, 1, length}, {                                                                        \
        {1, 1, taps}, {1, 1, step}, {0, 0, pad}, .dilation = {1, 1, gap}, .ceil_mode = true, \
    }

/* These need few kernels between them, so a device runs them all. */
static const pool_case common_cases[] = {
    {3, LINE(301, 32, 1, 16, 1)},
    {3, LINE(301, 33, 1, 0, 1)},
    {1, LINE(2501, 64, 1, 7, 1)},
    {1, LINE(2501, 65, 1, 32, 1)},
    {2, LINE(2501, 79, 5, 3, 1)},
    {1, LINE(2501, 1104, 1, 500, 1)},
    {2, LINE(2501, 120, 39, 60, 1)},
    {2, LINE(2501, 120, 40, 60, 1)},
    {1, LINE(9001, 9001, 9001, 0, 1)},
    {2, LINE(901, 70, 2, 35, 3)},
    {2, LINE(901, 70, 31, 35, 2)},
    {2, LINE(101, 1 << 20, 1, 1 << 19, 1)},
    {2, {1, 95, 112}, {{1, 13, 13}, {1, 1, 1}, {0, 6, 6}}},
    {9, {1, 21, 28}, {{1, 16, 16}, {1, 2, 3}, {0, 8, 1}, .ceil_mode = true}},
    {1, {1, 90, 75}, {{1, 66, 70}, {1, 1, 2}, {0, 20, 35}, .exclude_pad = true}},
    {2, {1, 71, 75}, {{1, 71, 75}, {1, 71, 75}, .divisor_override = -3}},
};

/* A device runs as many of these as its budget of kernels allows. */
static const pool_case other_cases[] = {
    {8, {1, 41, 37}, {{1, 13, 13}, {1, 1, 1}, {0, 6, 6}}, true},
    {6, LINE(700, 300, 1, 150, 1), true},
    {160, LINE(150, 100, 3, 0, 1), true},
    {3, {1, 9, 640}, {{1, 2, 8}, {1, 2, 8}}},
    {2, {1, 17, 33}, {{1, 17, 16}, {1, 1, 1}, {0, 8, 8}}},
    {2, {1, 3, 2}, {{1, 2, 2}, {1, 1, 1}, {0, 1, 1}, {1, 4, 3}}},
    {4, {9, 10, 11}, {{3, 3, 3}, {1, 1, 1}, {1, 1, 1}, .exclude_pad = true}, true},
    {2, {11, 12, 13}, {{8, 8, 8}, {1, 2, 1}, {4, 0, 3}}},
    {2, {11, 12, 13}, {{9, 8, 2}, {2, 1, 1}, {4, 0, 1}}},
    {3, {100, 3, 5}, {{70, 1, 1}, {2, 1, 1}, {30, 0, 0}, .exclude_pad = true}},
    {3, {4, 100, 5}, {{3, 70, 1}, {1, 1, 1}, {1, 30, 0}, .exclude_pad = true}},
    {5, {1, 130, 7}, {{1, 130, 3}, {1, 130, 1}, {0, 0, 1}}, true},
};

/* These persist, so that a failing case can be described and freed. */
static twin input, values, indices;

static int finish_case(void **state) {
    print_twin("input", &input);
    free_twin(&input);
    free_twin(&values);
    free_twin(&indices);
    return release_all(state);
}

static void pass_case(void) {
    free_twin(&input);
    assert_int_equal(finish_case(NULL), 0);
}

/* Sums of these are exact in any order. */
static void make_whole(void *elements, int64_t count, clt_dtype dtype) {
    for (int64_t i = 0; i < count; i++)
        model_store(elements, i, dtype, (number)draw(-100, 100));
}

/* Sums of these depend on their order, and are seldom hidden by a NaN. */
static void make_fractions(void *elements, int64_t count, clt_dtype dtype) {
    for (int64_t i = 0; i < count; i++)
        model_store(elements, i, dtype, (number)draw(-9000, 9000) / 997);
}

/* A long window of these has several maxima, which are zeros of either sign, or a few NaNs. */
static void make_ties(void *elements, int64_t count, clt_dtype dtype) {
    const bool is_float = clt_dtype_is_float(dtype);
    for (int64_t i = 0; i < count; i++) {
        number value = one_in(9) ? (one_in(2) ? -0.0L : 0.0L) : -1;
        if (is_float && i > count / 2 && one_in(200))
            value = NAN;
        model_store(elements, i, dtype, is_float && i < count / 4 ? -INFINITY : value);
    }
}

static void draw_input(const pool_case *pool, clt_dtype dtype, bool tidy,
                       void (*fill)(void *, int64_t, clt_dtype)) {
    static const int orders[][CLT_MAX_RANK] = {{3, 2, 1, 0}, {0, 3, 2, 1}};
    const int64_t *sizes = pool->sizes;
    draw_twin(&input, dtype, SHAPE(pool->channels, sizes[DEPTH], sizes[HEIGHT], sizes[WIDTH]),
              orders[pool->channels_last], tidy, fill);
}

static clt_pool_params undilated(const pool_case *pool) {
    clt_pool_params params = pool->params;
    for (int d = DEPTH; d <= WIDTH; d++)
        params.dilation[d] = 1;
    return params;
}

static void compare_averages(const pool_case *pool, clt_dtype dtype, bool tidy) {
    const clt_pool_params params = undilated(pool);
    draw_input(pool, dtype, tidy, make_fractions);
    SAME(MADE_BY(clt_avg_pool3d, input.view[TESTED], &params),
         MADE_BY(clt_avg_pool3d, input.view[REFERENCE], &params));
    pass_case();
}

static shape shape_of(const clt_tensor *tensor) {
    shape extents = {clt_rank(tensor)};
    for (int dim = 0; dim < extents.rank; dim++)
        extents.sizes[dim] = clt_sizes(tensor)[dim];
    return extents;
}

/* Unless the case is tidy, the outs have gaps and any order of dims. */
static void compare_maxima(const pool_case *pool, clt_dtype dtype, bool tidy, bool indexed) {
    static const int order[CLT_MAX_RANK] = {3, 2, 1, 0};
    draw_input(pool, dtype, tidy, make_ties);
    const shape outputs =
        shape_of(MADE_BY(clt_max_pool3d, NULL, input.view[REFERENCE], &pool->params));
    draw_twin(&values, dtype, outputs, tidy ? order : NULL, tidy, NULL);
    draw_twin(&indices, CLT_INT64, outputs, tidy ? order : NULL, tidy, NULL);
    for (int side = 0; side < SIDES; side++)
        OK(clt_max_pool3d(&values.view[side], indexed ? &indices.view[side] : NULL,
                          input.view[side], &pool->params));
    check_twin(&values);
    check_twin(&indices);
    pass_case();
}

static bool on_gpu(void) {
    return clt_context_device(context)->profile > CLT_PROFILE_CPU;
}

TEST(common_windows_give_the_references_bits) {
    seed_draws(setting("CLT_TEST_SEED", 1));
    for (size_t i = 0; i < COUNT(common_cases); i++) {
        compare_averages(&common_cases[i], CLT_FLOAT32, true);
        if (on_gpu())
            compare_maxima(&common_cases[i], CLT_FLOAT32, true, true);
    }
}

TEST(other_windows_dtypes_and_layouts_give_the_references_bits) {
    static const clt_dtype averaged[] = {CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT32, CLT_FLOAT64,
                                         CLT_INT64};
    seed_draws(setting("CLT_TEST_SEED", 1) * 4 + clt_context_device(context)->profile);
    for (budget left = make_budget(200, 4); spend(&left);) {
        const pool_case *pool = one_in(3) ? &DRAW_FROM(common_cases) : &DRAW_FROM(other_cases);
        if (on_gpu() && one_in(2))
            compare_maxima(pool, (clt_dtype)draw(1, CLT_DTYPE_COUNT - 1), one_in(2), one_in(2));
        else
            compare_averages(pool, DRAW_FROM(averaged), one_in(2));
    }
}

/* More windows span a position than a GPU visits in one launch. With `strays`, indices also lie
 * outside their windows. */
static void compare_gradients(const pool_case *pool, bool strays) {
    draw_input(pool, CLT_FLOAT32, true, make_ties);
    clt_tensor *results[SIDES];
    for (int side = 0; side < SIDES; side++) {
        clt_tensor **chosen = slot();
        const clt_tensor *pooled =
            MADE_BY(clt_max_pool3d, chosen, input.view[REFERENCE], &pool->params);
        if (side == 0) {
            draw_twin(&values, CLT_FLOAT32, shape_of(pooled), NULL, true, make_fractions);
            draw_twin(&indices, CLT_INT64, shape_of(pooled), NULL, true, NULL);
        }
        OK(strays ? clt_fill(indices.view[side], clt_int(1))
                  : clt_copy(indices.view[side], *chosen));
        results[side] = MADE_BY(clt_max_pool3d_with_indices_backward, values.view[side],
                                input.view[side], &pool->params, indices.view[side]);
    }
    SAME(results[TESTED], results[REFERENCE]);
    pass_case();
}

TEST(gradients_keep_their_order_over_several_launches) {
    static const pool_case cases[] = {
        {2, LINE(2300, 2100, 1, 1050, 1), true},
        {1, {1, 50, 49}, {{1, 47, 46}, {1, 1, 1}, {0, 23, 23}}},
        {1, {14, 13, 13}, {{13, 13, 13}, {1, 1, 1}, {6, 6, 6}}},
    };
    seed_draws(setting("CLT_TEST_SEED", 1));
    for (size_t i = 0; i < COUNT(cases); i++)
        compare_gradients(&cases[i], false);
    compare_gradients(&cases[0], true);
}

static double defined_average(const pool_case *pool, const double *plane, const int64_t *output) {
    const clt_pool_params *params = &pool->params;
    int64_t first[3];
    int64_t end[3];
    double divisor = 1;
    for (int d = DEPTH; d <= WIDTH; d++) {
        const int64_t start = output[d] * params->stride[d] - params->padding[d];
        const int64_t stop = start + params->kernel_size[d];
        const int64_t padded_size = pool->sizes[d] + params->padding[d];
        first[d] = start > 0 ? start : 0;
        end[d] = stop < pool->sizes[d] ? stop : pool->sizes[d];
        divisor *=
            (double)(params->exclude_pad ? end[d] - first[d]
                                         : (stop < padded_size ? stop : padded_size) - start);
    }
    double sum = 0;
    for (int64_t d = first[DEPTH]; d < end[DEPTH]; d++) {
        for (int64_t h = first[HEIGHT]; h < end[HEIGHT]; h++) {
            for (int64_t w = first[WIDTH]; w < end[WIDTH]; w++)
                sum += plane[(d * pool->sizes[HEIGHT] + h) * pool->sizes[WIDTH] + w];
        }
    }
    return sum / (params->divisor_override ? (double)params->divisor_override : divisor);
}

static void check_against_definition(const pool_case *pool) {
    const clt_pool_params params = undilated(pool);
    draw_input(pool, CLT_FLOAT64, false, make_whole);
    const clt_tensor *result = MADE_BY(clt_avg_pool3d, input.view[REFERENCE], &params);
    const int64_t *outputs = &clt_sizes(result)[1];
    const int64_t plane = clt_numel(input.view[REFERENCE]) / pool->channels;
    double *elements = bytes_of(input.view[REFERENCE]);
    double *averages = bytes_of(result);
    int64_t wrong = 0;
    for (int64_t n = 0; n < clt_numel(result); n++) {
        const int64_t row = n / outputs[WIDTH];
        const int64_t layer = row / outputs[HEIGHT];
        const int64_t output[] = {layer % outputs[DEPTH], row % outputs[HEIGHT],
                                  n % outputs[WIDTH]};
        wrong +=
            averages[n] != defined_average(pool, elements + layer / outputs[DEPTH] * plane, output);
    }
    free(elements);
    free(averages);
    assert_int_equal(wrong, 0);
    pass_case();
}

TEST(averages_follow_their_definition) {
    seed_draws(setting("CLT_TEST_SEED", 1));
    for (size_t i = 0; i < COUNT(common_cases); i++)
        check_against_definition(&common_cases[i]);
    for (size_t i = 0; i < COUNT(other_cases); i++)
        check_against_definition(&other_cases[i]);
}

#define CASE_ENTRY(name) cmocka_unit_test_teardown(name, finish_case)

int main(void) {
    const struct CMUnitTest definition[] = {CASE_ENTRY(averages_follow_their_definition)};
    const struct CMUnitTest common[] = {CASE_ENTRY(common_windows_give_the_references_bits)};
    const struct CMUnitTest others[] = {
        CASE_ENTRY(other_windows_dtypes_and_layouts_give_the_references_bits)};
    const struct CMUnitTest backward[] = {
        CASE_ENTRY(gradients_keep_their_order_over_several_launches)};
    return RUN_TESTS(ON_HOST, definition) +
               RUN_TESTS(ON_EACH_ISA | ON_OPENCL | NOT_MOBILE, common) +
               RUN_TESTS(ON_EACH_ISA | ON_OPENCL | NOT_CPU | SLOW_ON_MOBILE, others) +
               RUN_TESTS(ON_OPENCL | NOT_CPU | NOT_MOBILE, backward) >
           0;
}
