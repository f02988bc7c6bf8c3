/* The ops that make one view. */
#include "support/harness.h"

/* Calls function(&view, arguments...) and yields the view. */
#define VIEW(function, ...) (made = slot(), OK(function(made, __VA_ARGS__)), *made)
static clt_tensor **made;

TEST(narrow_select_and_slice_take_parts) {
    const clt_tensor *grid = counting(CLT_INT32, SHAPE(3, 4));
    SAME(VIEW(clt_narrow, grid, 1, -3, 2), TENSOR(CLT_INT32, SHAPE(3, 2), 1, 2, 5, 6, 9, 10));
    SAME(VIEW(clt_narrow, grid, 0, 3, 0), TENSOR(CLT_INT32, SHAPE(0, 4), 0));
    SAME(VIEW(clt_select, grid, -1, -1), TENSOR(CLT_INT32, SHAPE(3), 3, 7, 11));
    SAME(VIEW(clt_slice, grid, 1, -99, INT64_MAX, 3),
         TENSOR(CLT_INT32, SHAPE(3, 2), 0, 3, 4, 7, 8, 11));
    SAME(VIEW(clt_slice, grid, 0, 1, 3, INT64_MAX), TENSOR(CLT_INT32, SHAPE(1, 4), 4, 5, 6, 7));
    SAME(VIEW(clt_slice, grid, 0, 2, 1, 1), TENSOR(CLT_INT32, SHAPE(0, 4), 0));
}

TEST(permute_expand_and_as_strided_rearrange) {
    const clt_tensor *grid = counting(CLT_FLOAT32, SHAPE(2, 1, 3));
    SAME(VIEW(clt_permute, grid, INTS(-1, 1, 0)), FLOATS(SHAPE(3, 1, 2), 0, 3, 1, 4, 2, 5));
    SAME(VIEW(clt_expand, grid, INTS(1, -1, 2, 3)),
         FLOATS(SHAPE(1, 2, 2, 3), 0, 1, 2, 0, 1, 2, 3, 4, 5, 3, 4, 5));
    SAME(VIEW(clt_as_strided, grid, INTS(3, 2), (int64_t[]){1, 2}, 1),
         FLOATS(SHAPE(3, 2), 1, 3, 2, 4, 3, 5));
}

TEST(reshape_and_contiguous_copy_only_when_they_must) {
    const clt_tensor *left = VIEW(clt_narrow, counting(CLT_FLOAT32, SHAPE(2, 2, 6)), 2, 0, 4);
    const clt_tensor *expected =
        FLOATS(SHAPE(16), 0, 1, 2, 3, 6, 7, 8, 9, 12, 13, 14, 15, 18, 19, 20, 21);
    const uint64_t live = clt_context_stats(context).bytes_live;
    const clt_tensor *regrouped = VIEW(clt_reshape, left, INTS(1, -1, 2, 1, 2));
    assert_true(clt_is_contiguous(VIEW(clt_contiguous, expected)));
    assert_int_equal(clt_context_stats(context).bytes_live, live);
    assert_false(clt_is_contiguous(regrouped));
    assert_int_equal(clt_sizes(regrouped)[1], 4);

    SAME(VIEW(clt_reshape, regrouped, INTS(-1)), expected);
    assert_int_equal(clt_context_stats(context).bytes_live, live + clt_nbytes(expected));
    assert_true(clt_is_contiguous(VIEW(clt_contiguous, left)));
    SAME(*made, left);
}

TEST(a_result_follows_the_order_of_its_inputs_dims) {
    const clt_tensor *turned =
        VIEW(clt_permute, counting(CLT_FLOAT32, SHAPE(2, 3, 4)), INTS(2, 0, 1));
    const clt_tensor *sum = VIEW(clt_add, turned, FLOATS(SHAPE(4, 1, 1), 0), clt_none());
    assert_memory_equal(clt_strides(sum), ((int64_t[]){1, 12, 4}), 3 * sizeof(int64_t));
    SAME(sum, turned);
}

TEST(bad_views_are_refused) {
    const clt_tensor *grid = counting(CLT_FLOAT32, SHAPE(3, 4));
    clt_tensor **view = slot();
    REFUSED(clt_narrow(view, grid, 1, 2, 3), CLT_BAD_INDEX, "start 2 with length 3 does not fit");
    REFUSED(clt_narrow(view, grid, 1, 1, INT64_MAX), CLT_BAD_INDEX, "does not fit");
    REFUSED(clt_select(view, grid, 0, 3), CLT_BAD_INDEX, "index 3 is out of range");
    REFUSED(clt_select(view, grid, INT64_MIN, 0), CLT_BAD_INDEX, "out of range");
    REFUSED(clt_slice(view, grid, 0, 0, 1, -1), CLT_BAD_ARGUMENT, "step is -1");
    REFUSED(clt_permute(view, grid, INTS(0, 0)), CLT_BAD_ARGUMENT, "each dim");
    REFUSED(clt_permute(view, grid, INTS(0)), CLT_BAD_ARGUMENT, "each dim");
    REFUSED(clt_expand(view, grid, INTS(6, 4)), CLT_BAD_SHAPE, "cannot expand [3,4] to [6,4]");
    REFUSED(clt_expand(view, grid, INTS(-1, 3, 4)), CLT_BAD_SHAPE, "negative");
    REFUSED(clt_expand(view, grid, INTS(INT64_MAX, 3, 4)), CLT_BAD_SHAPE, "overflows");
    REFUSED(clt_reshape(view, grid, INTS(5, -1)), CLT_BAD_SHAPE, "cannot reshape [3,4] to [5,-1]");
    REFUSED(clt_reshape(view, grid, INTS(-1, -1)), CLT_BAD_SHAPE, "more than one -1");
    REFUSED(clt_as_strided(view, grid, INTS(3, 4), (int64_t[]){4, 1}, 1), CLT_BAD_INDEX,
            "needs 13 elements, past its storage of 12");
    REFUSED(clt_as_strided(view, grid, INTS(3), (int64_t[]){-1}, 4), CLT_BAD_ARGUMENT, "negative");
    REFUSED(clt_as_strided(view, grid, INTS(5), (int64_t[]){1LL << 62}, 0), CLT_BAD_SHAPE,
            "overflows");
    assert_null(*view);
}

int main(void) {
    const struct CMUnitTest views[] = {
        ENTRY(narrow_select_and_slice_take_parts),
        ENTRY(permute_expand_and_as_strided_rearrange),
        ENTRY(reshape_and_contiguous_copy_only_when_they_must),
        ENTRY(a_result_follows_the_order_of_its_inputs_dims),
        ENTRY(bad_views_are_refused),
    };
    return RUN_TESTS(EVERYWHERE, views) > 0;
}
