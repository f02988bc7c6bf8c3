/* A GPU's forms of cat, stack, pad, gather, index_select and nonzero against the reference loops,
 * and arange against its definition. */
#include "support/layouts.h"
#include "support/model.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_INPUTS = 40, PIECES_IN_A_LAUNCH = 16 };

/* These persist, so that a failing case can be described and freed. */
static twin inputs[MOST_INPUTS], positions, result;

static void free_case(void) {
    for (int i = 0; i < MOST_INPUTS; i++)
        free_twin(&inputs[i]);
    free_twin(&positions);
    free_twin(&result);
}

static int finish_case(void **state) {
    for (int i = 0; i < MOST_INPUTS; i++)
        print_twin("input", &inputs[i]);
    print_twin("index", &positions);
    print_twin("result", &result);
    free_case();
    return release_all(state);
}

static uint64_t launches(void) {
    return clt_context_stats(context).launches;
}

static uint64_t begin_cases(uint64_t usual) {
    seed_draws(setting("CLT_TEST_SEED", 1));
    return make_budget(usual, 0).cases_left;
}

/* Each size of packet is a kernel of its own, so the usual run keeps to a few. */
static clt_dtype draw_dtype(void) {
    static const clt_dtype usual[] = {CLT_FLOAT32, CLT_INT32, CLT_FLOAT64};
    return getenv("CLT_TEST_SCALE") ? (clt_dtype)draw(1, CLT_DTYPE_COUNT - 1) : DRAW_FROM(usual);
}

/* A layout that several tensors share, so that their dims can merge and their rows be aligned. */
typedef struct {
    shape extents;
    int order[CLT_MAX_RANK];
    bool is_tidy;
    int64_t unit; /* which divides the sizes along the innermost dim */
} common_layout;

static common_layout draw_layout(int highest_rank) {
    static const int64_t sizes[] = {1, 2, 3, 4, 5, 7, 8, 9, 17};
    common_layout drawn = {{(int)draw(1, highest_rank)}, .is_tidy = one_in(2)};
    const int rank = drawn.extents.rank;
    drawn.unit = drawn.is_tidy ? 4 : 1;
    int64_t room = 1500;
    for (int i = 0; i < rank; i++) {
        const int64_t size = one_in(8) ? draw(1, room) : DRAW_FROM(sizes);
        drawn.extents.sizes[i] = size <= room ? size : 2;
        room = room / drawn.extents.sizes[i] + 1;
        drawn.order[i] = rank - 1 - i;
    }
    if (one_in(3)) {
        const int other = (int)draw(0, rank - 1);
        drawn.order[0] = drawn.order[other];
        drawn.order[other] = rank - 1;
    }
    drawn.extents.sizes[drawn.order[0]] *= drawn.unit;
    return drawn;
}

static void draw_like(twin *made, clt_dtype dtype, shape extents, const common_layout *layout) {
    const bool follows = layout->is_tidy || one_in(2);
    draw_twin(made, dtype, extents, follows ? layout->order : NULL, layout->is_tidy, NULL);
}

static void draw_pieces(int count, clt_dtype dtype, const common_layout *layout, int dim) {
    for (int i = 0; i < count; i++) {
        shape extents = layout->extents;
        if (one_in(2))
            extents.sizes[dim] = draw(0, 9) * (dim == layout->order[0] ? layout->unit : 1);
        draw_like(&inputs[i], dtype, extents, layout);
    }
}

typedef clt_status join_function(clt_tensor **, size_t, const clt_tensor *const *, int64_t);

/* Input number choices[i] is the list's item i. */
static void check_join(join_function *join, int count, const int *choices, int dim) {
    const uint64_t before = launches();
    for (int side = 0; side < SIDES; side++) {
        const clt_tensor *list[MOST_INPUTS];
        for (int i = 0; i < count; i++)
            list[i] = inputs[choices[i]].view[side];
        OK(join(&result.view[side], count, list, dim));
    }
    assert_true(launches() - before <= (uint64_t)(count - 1) / PIECES_IN_A_LAUNCH + 1);
}

static int draw_count(void) {
    static const int counts[] = {2, 2, 3, 4, 5, 15, 16, 17, 18, 32, MOST_INPUTS};
    return DRAW_FROM(counts);
}

TEST(cat_takes_a_launch_for_each_batch) {
    for (uint64_t left = begin_cases(150); left > 0; left--) {
        const clt_dtype dtype = draw_dtype();
        common_layout layout = draw_layout(4);
        const int dim = (int)draw(0, layout.extents.rank - 1);
        const int count = draw_count();
        draw_pieces(count, dtype, &layout, dim);
        int choices[MOST_INPUTS];
        shape joined = layout.extents;
        joined.sizes[dim] = 0;
        for (int i = 0; i < count; i++) {
            choices[i] = one_in(8) ? (int)draw(0, i) : i;
            joined.sizes[dim] += inputs[choices[i]].extents.sizes[dim];
        }
        draw_like(&result, dtype, joined, &layout);
        check_join(clt_cat, count, choices, dim);
        check_twin(&result);
        free_case();
    }
}

TEST(stack_takes_a_launch_for_each_batch) {
    for (uint64_t left = begin_cases(60); left > 0; left--) {
        const clt_dtype dtype = draw_dtype();
        const common_layout layout = draw_layout(3);
        const int count = draw_count();
        int choices[MOST_INPUTS];
        for (int i = 0; i < count; i++) {
            draw_like(&inputs[i], dtype, layout.extents, &layout);
            choices[i] = one_in(8) ? (int)draw(0, i) : i;
        }
        check_join(clt_stack, count, choices, (int)draw(0, layout.extents.rank));
        SAME(result.view[TESTED], result.view[REFERENCE]);
        free_case();
    }
}

/* A square has sides of 32, and serves pieces that fill half of each. */
TEST(transposed_pieces_share_a_launch) {
    static const int64_t sides[] = {15, 16, 31, 32, 33, 70};
    static const int orders[][3] = {{2, 1, 0}, {1, 2, 0}, {0, 2, 1}};
    for (uint64_t left = begin_cases(40); left > 0; left--) {
        const clt_dtype dtype = one_in(3) ? CLT_FLOAT16 : draw_dtype();
        const int dim = (int)draw(0, 2);
        const int count = one_in(4) ? PIECES_IN_A_LAUNCH : (int)draw(2, 4);
        const int row_dim = (int)draw(0, 1);
        shape joined = SHAPE(draw(1, 3), draw(1, 3), DRAW_FROM(sides));
        joined.sizes[row_dim] = DRAW_FROM(sides);
        shape extents = joined;
        joined.sizes[dim] = 0;
        int choices[MOST_INPUTS];
        for (int i = 0; i < count; i++) {
            extents.sizes[dim] = dim == 2 || dim == row_dim ? DRAW_FROM(sides) : draw(1, 3);
            joined.sizes[dim] += extents.sizes[dim];
            draw_twin(&inputs[i], dtype, extents,
                      one_in(3) ? DRAW_FROM(orders) : orders[2 - row_dim], one_in(2), NULL);
            choices[i] = i;
        }
        draw_twin(&result, dtype, joined, orders[0], one_in(2), NULL);
        check_join(clt_cat, count, choices, dim);
        check_twin(&result);
        free_case();
    }
}

/* The piece in the middle needs a cast, and the last two have too many dims that do not merge. */
TEST(pieces_that_suit_no_batch_are_copied_alone) {
    static const clt_dtype dtypes[] = {CLT_INT16, CLT_INT16, CLT_INT8, CLT_INT16, CLT_INT16};
    static const int orders[][5] = {{4, 3, 2, 1, 0}, {0, 1, 2, 3, 4}};
    begin_cases(1);
    const clt_tensor *lists[SIDES][COUNT(dtypes)];
    for (size_t i = 0; i < COUNT(dtypes); i++)
        draw_twin(&inputs[i], dtypes[i], SHAPE(2, 3, 2, 3, 3), orders[i > 2], true, NULL);
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < COUNT(dtypes); i++)
            lists[side][i] = inputs[i].view[side];
        OK(clt_cat(&result.view[side], COUNT(dtypes), lists[side], 2));
    }
    SAME(result.view[TESTED], result.view[REFERENCE]);
    free_case();
}

/* Draws two widths for each dim, from the last, and changes the extents to the result's. */
static void draw_widths(int64_t *widths, shape *extents, const common_layout *layout) {
    for (int i = 0; i < 2 * extents->rank; i++) {
        const int dim = extents->rank - 1 - i / 2;
        const int64_t unit = dim == layout->order[0] ? layout->unit : 1;
        const bool may_cut = i % 2 == 0 || layout->extents.sizes[dim] > unit;
        widths[i] = one_in(2) ? 0 : draw(may_cut && one_in(4) ? -1 : 1, 2) * unit;
        extents->sizes[dim] += widths[i];
    }
}

TEST(pad_takes_one_launch) {
    for (uint64_t left = begin_cases(150); left > 0; left--) {
        const clt_dtype dtype = one_in(4) ? CLT_UINT8 : draw_dtype();
        common_layout layout = draw_layout(getenv("CLT_TEST_SCALE") ? 6 : 4);
        shape padded = layout.extents;
        int64_t widths[2 * CLT_MAX_RANK];
        draw_widths(widths, &padded, &layout);
        draw_like(&inputs[0], dtype, layout.extents, &layout);
        draw_like(&result, dtype, padded, &layout);
        const uint64_t before = launches();
        for (int side = 0; side < SIDES; side++)
            OK(clt_pad(&result.view[side], inputs[0].view[side], 2L * padded.rank, widths,
                       clt_int(77)));
        assert_true(launches() - before <= 1);
        check_twin(&result);
        free_case();
    }
}

static int64_t index_limit;

static void draw_indices(void *elements, int64_t count, clt_dtype dtype) {
    for (int64_t i = 0; i < count; i++)
        model_store(elements, i, dtype, draw(0, index_limit - 1));
}

/* One index, anywhere, is out of range. */
static void spoil_an_index(void) {
    static const int64_t distances[] = {0, 1, INT64_C(1) << 32, INT64_MIN};
    int64_t *values = bytes_of(positions.view[TESTED]);
    values[draw(0, clt_numel(positions.view[TESTED]) - 1)] = index_limit + DRAW_FROM(distances);
    const clt_status status =
        clt_upload(positions.view[TESTED], values, clt_nbytes(positions.view[TESTED]));
    free(values);
    OK(status);
}

TEST(gather_and_index_select) {
    for (uint64_t left = begin_cases(150); left > 0; left--) {
        const common_layout layout = draw_layout(getenv("CLT_TEST_SCALE") ? 10 : 4);
        const int dim = (int)draw(0, layout.extents.rank - 1);
        const bool selects = one_in(2);
        shape extents = selects ? SHAPE(1) : layout.extents;
        extents.sizes[selects ? 0 : dim] = draw(1, 20);
        index_limit = layout.extents.sizes[dim];
        draw_like(&inputs[0], draw_dtype(), layout.extents, &layout);
        draw_twin(&positions, CLT_INT64, extents, NULL, one_in(2), draw_indices);
        __typeof__(clt_gather) *const op = selects ? clt_index_select : clt_gather;
        for (int side = 0; side < SIDES; side++)
            OK(op(&result.view[side], inputs[0].view[side], dim, positions.view[side]));
        SAME(result.view[TESTED], result.view[REFERENCE]);
        if (one_in(5) && positions.extents.rank == 1) {
            spoil_an_index();
            REFUSED(op(&result.view[TESTED], inputs[0].view[TESTED], dim, positions.view[TESTED]),
                    CLT_BAD_INDEX, "out of range");
        }
        free_case();
    }
}

/* Stretches of any length, each with its own share of true elements. */
static void draw_mask(void *elements, int64_t count, __attribute__((unused)) clt_dtype dtype) {
    static const int rarities[] = {1, 2, 30, INT32_MAX};
    for (int64_t i = 0; i < count;) {
        const int rarity = DRAW_FROM(rarities);
        for (const int64_t end = i + draw(1, 9000); i < end && i < count; i++)
            ((uint8_t *)elements)[i] = one_in(rarity) ? (uint8_t)draw(1, UINT8_MAX) : 0;
    }
}

static void check_nonzero(const clt_tensor *mask, const clt_tensor *reference_mask) {
    const uint64_t before = clt_context_stats(context).bytes_copied;
    OK(clt_nonzero(&result.view[TESTED], mask));
    assert_true(clt_context_stats(context).bytes_copied - before <= sizeof(int64_t));
    OK(clt_nonzero(&result.view[REFERENCE], reference_mask));
    SAME(result.view[TESTED], result.view[REFERENCE]);
}

TEST(nonzero_reads_back_only_its_count) {
    static const int64_t lengths[] = {1, 15, 16, 17, 4095, 4096, 4097, 8192, 20011};
    for (uint64_t left = begin_cases(60); left > 0; left--) {
        shape extents = draw_layout(CLT_MAX_RANK / 2).extents;
        if (one_in(2))
            extents = SHAPE(draw(1, 3), DRAW_FROM(lengths));
        while (one_in(2) && extents.rank < CLT_MAX_RANK)
            extents.sizes[extents.rank++] = 1;
        draw_twin(&inputs[0], CLT_BOOL, extents, NULL, one_in(3), draw_mask);
        check_nonzero(inputs[0].view[TESTED], inputs[0].view[REFERENCE]);
        free_case();
    }
}

/* One launch scans the counts of 2,048 parts of 4,096 elements. */
TEST(nonzero_scans_in_several_levels) {
    const int64_t sizes[] = {2060, 4099};
    const int64_t count = sizes[0] * sizes[1];
    static int64_t rows[4096][2];
    int64_t found = 0;
    uint8_t *mask = calloc(count, 1);
    begin_cases(1);
    for (int64_t i = 0; i < count && found < (int64_t)COUNT(rows); i += draw(1, 6000), found++) {
        mask[i] = 1;
        rows[found][0] = i / sizes[1];
        rows[found][1] = i % sizes[1];
    }
    const clt_status status =
        clt_from_data(&inputs[0].view[TESTED], context, CLT_BOOL, 2, sizes, mask);
    free(mask);
    OK(status);
    SAME(MADE_BY(clt_nonzero, inputs[0].view[TESTED]),
         MADE_BY(clt_from_data, reference, CLT_INT64, 2, (int64_t[]){found, 2}, rows));
    free_case();
}

/* With few digits, sums and products often fall halfway between two floats. */
static double draw_float64(int exponent) {
    const int digits = one_in(2) ? DBL_MANT_DIG : (int)draw(1, DBL_MANT_DIG);
    const double magnitude = ldexp((double)(draw_bits() >> (64 - digits) | 1), exponent - digits);
    return one_in(2) ? magnitude : -magnitude;
}

static void check_float_range(clt_dtype dtype, double start, double end, double step) {
    const clt_tensor *range =
        MADE_BY(clt_arange, context, dtype, clt_float(start), clt_float(end), clt_float(step));
    const int64_t count = clt_numel(range);
    void *expected = malloc(count * clt_dtype_size(dtype) + 1);
    for (int64_t i = 0; i < count; i++)
        model_store(expected, i, dtype, model_cast(start + (double)i * step, CLT_FLOAT64, dtype));
    const clt_status status =
        clt_from_data(&result.view[REFERENCE], reference, dtype, 1, &count, expected);
    free(expected);
    OK(status);
    SAME(range, result.view[REFERENCE]);
    free_case();
    release_all(NULL);
}

static const clt_dtype float_dtypes[] = {CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT32, CLT_FLOAT64};

TEST(arange_rounds_its_product_and_its_sum_to_float64) {
    /* The ends of each dtype's range, and its middle. */
    static const int exponents[] = {-1060, -1022, -140, -126, -20, 0, 0, 16, 31, 53, 128, 1000};
    const uint64_t fallbacks = clt_context_stats(context).fallbacks;
    for (uint64_t left = begin_cases(400); left > 0; left--) {
        const int exponent = DRAW_FROM(exponents) + (int)draw(-8, 2);
        const double step = draw_float64(exponent);
        const int64_t count = one_in(20) ? draw(4090, 9000) : draw(1, 300);
        const double start = one_in(3) ? -step * (double)draw(0, count)
                                       : draw_float64(exponent + (int)draw(-70, 20));
        if (step != 0)
            check_float_range(DRAW_FROM(float_dtypes), start, start + (double)count * step, step);
    }
    assert_int_equal(clt_context_stats(context).fallbacks, fallbacks);
}

TEST(arange_of_whole_floats_and_of_zeros) {
    static const double ranges[][3] = {
        {0, 70000, 7},
        {-0.0, -20, -1},
        {0, -20, -1},
        {5, -6, -1},
        {0x1p24 - 9, 0x1p24 + 9, 1},
        {0x1p31 - 20, 0x1p31, 1},
        {0x1p31 - 20, 0x1p31 + 9, 1},
        {1 - 0x1p31, 0x1p31, 0x1p27 + 1},
        {0, 0x1p54, 0x1p47 + 1},
        {0, DBL_MAX, DBL_MAX / 9},
        {0, 0x1p-1069, 0x1p-1074},
    };
    for (size_t i = 0; i < COUNT(ranges); i++) {
        for (size_t j = 0; j < COUNT(float_dtypes); j++)
            check_float_range(float_dtypes[j], ranges[i][0], ranges[i][1], ranges[i][2]);
    }
}

TEST(arange_of_integers_wraps) {
    static const clt_dtype dtypes[] = {CLT_UINT8, CLT_INT8, CLT_INT16, CLT_INT32, CLT_INT64};
    for (uint64_t left = begin_cases(60); left > 0; left--) {
        const clt_dtype dtype = DRAW_FROM(dtypes);
        const int64_t count = one_in(10) ? draw(4090, 9000) : draw(1, 70);
        const int64_t start = (int64_t)draw_bits() >> draw(1, 63);
        const int64_t step = (int64_t)draw_bits() >> draw(16, 63) | 1;
        void *expected = malloc(count * clt_dtype_size(dtype));
        for (int64_t i = 0; i < count; i++)
            model_store(expected, i, dtype, start + i * step);
        const clt_status status =
            clt_from_data(&result.view[REFERENCE], reference, dtype, 1, &count, expected);
        free(expected);
        OK(status);
        OK(clt_arange(&result.view[TESTED], context, dtype, clt_int(start),
                      clt_int(start + count * step), clt_int(step)));
        SAME(result.view[TESTED], result.view[REFERENCE]);
        free_case();
    }
}

#define CASES(name) cmocka_unit_test_teardown(name, finish_case)

int main(void) {
    const struct CMUnitTest moves[] = {
        CASES(cat_takes_a_launch_for_each_batch),
        CASES(stack_takes_a_launch_for_each_batch),
        CASES(transposed_pieces_share_a_launch),
        CASES(pieces_that_suit_no_batch_are_copied_alone),
        CASES(pad_takes_one_launch),
        CASES(gather_and_index_select),
        CASES(nonzero_reads_back_only_its_count),
    };
    const struct CMUnitTest scans[] = {CASES(nonzero_scans_in_several_levels)};
    const struct CMUnitTest ranges[] = {
        CASES(arange_rounds_its_product_and_its_sum_to_float64),
        CASES(arange_of_whole_floats_and_of_zeros),
        CASES(arange_of_integers_wraps),
    };
    return RUN_TESTS(ON_OPENCL | NOT_CPU | NOT_MOBILE, moves) +
               RUN_TESTS(EVERYWHERE | NOT_CPU | NOT_MOBILE, scans) +
               RUN_TESTS(ON_EACH_ISA | ON_OPENCL, ranges) >
           0;
}
