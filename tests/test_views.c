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

TEST(t_and_movedim_reorder_dims) {
    const clt_tensor *block = counting(CLT_FLOAT32, SHAPE(2, 3, 4));
    SAME(VIEW(clt_t, counting(CLT_FLOAT32, SHAPE(2, 3))),
         TENSOR(CLT_FLOAT32, SHAPE(3, 2), 0, 3, 1, 4, 2, 5));
    LAID_OUT(VIEW(clt_movedim, block, INTS(0), (int64_t[]){-1}), SHAPE(3, 4, 2), 4, 1, 12);
    LAID_OUT(VIEW(clt_movedim, block, INTS(2, 1), (int64_t[]){1, 0}), SHAPE(3, 4, 2), 4, 1, 12);
    REFUSED(clt_t(slot(), block), CLT_BAD_SHAPE, "at most 2 dims");
    REFUSED(clt_movedim(slot(), block, INTS(0, 1), (int64_t[]){2, -1}), CLT_BAD_ARGUMENT, "twice");
}

TEST(diagonal_and_unfold_add_a_last_dim) {
    const clt_tensor *grid = counting(CLT_INT32, SHAPE(3, 4));
    SAME(VIEW(clt_diagonal, grid, 2, 0, 1), TENSOR(CLT_INT32, SHAPE(2), 2, 7));
    SAME(VIEW(clt_diagonal, grid, -1, 0, 1), TENSOR(CLT_INT32, SHAPE(2), 4, 9));
    SAME(VIEW(clt_diagonal, grid, INT64_MIN, 0, 1), TENSOR(CLT_INT32, SHAPE(0), 0));
    SAME(VIEW(clt_unfold, counting(CLT_INT32, SHAPE(6)), 0, 3, 2),
         TENSOR(CLT_INT32, SHAPE(2, 3), 0, 1, 2, 2, 3, 4));
    LAID_OUT(VIEW(clt_unfold, grid, 0, 2, INT64_MAX), SHAPE(1, 4, 2), 4, 1, 4);
    REFUSED(clt_diagonal(slot(), grid, 0, 1, -1), CLT_BAD_ARGUMENT, "both dim 1");
    REFUSED(clt_unfold(slot(), grid, 0, 4, 1), CLT_BAD_ARGUMENT, "from 0 to 3");
    REFUSED(clt_unfold(slot(), grid, 0, 1, 0), CLT_BAD_ARGUMENT, "step is 0");
}

TEST(view_and_unflatten_never_copy) {
    const clt_tensor *turned = VIEW(clt_t, counting(CLT_FLOAT32, SHAPE(6, 2)));
    LAID_OUT(VIEW(clt_view_shaped, turned, INTS(2, -1, 3)), SHAPE(2, 2, 3), 1, 6, 2);
    LAID_OUT(VIEW(clt_unflatten, turned, -1, INTS(3, -1)), SHAPE(2, 3, 2), 1, 4, 2);
    REFUSED(clt_view_shaped(slot(), turned, INTS(12)), CLT_BAD_SHAPE, "use reshape");
    REFUSED(clt_unflatten(slot(), turned, 1, INTS(4, -1)), CLT_BAD_SHAPE, "[6] to [4,-1]");
}

TEST(a_view_as_another_dtype_has_the_same_bytes) {
    const clt_tensor *floats = FLOATS(SHAPE(2, 2), 1, -2, 0.5, 0);
    SAME(VIEW(clt_view_dtype, floats, CLT_UINT32),
         TENSOR(CLT_UINT32, SHAPE(2, 2), 0x3f800000, 0xc0000000, 0x3f000000, 0));
    const clt_tensor *row = VIEW(clt_select, floats, 0, 1);
    const clt_tensor *halves = VIEW(clt_view_dtype, row, CLT_BFLOAT16);
    HOLDS(halves, SHAPE(4), 0, 0.5, 0, 0);
    SAME(VIEW(clt_view_dtype, halves, CLT_INT64), TENSOR(CLT_INT64, SHAPE(1), 0x3f000000));
    const clt_tensor *shifted = VIEW(clt_narrow, halves, 0, 1, 2);
    REFUSED(clt_view_dtype(slot(), shifted, CLT_INT32), CLT_BAD_SHAPE, "multiples of 2");
    const clt_tensor *turned = VIEW(clt_t, floats);
    REFUSED(clt_view_dtype(slot(), turned, CLT_INT8), CLT_BAD_SHAPE, "stride of 1");
    REFUSED(clt_view_dtype(slot(), floats, CLT_DTYPE_COUNT), CLT_BAD_DTYPE, "not a dtype");
}

TEST(channels_last_copies_only_when_it_must) {
    const clt_tensor *image = counting(CLT_FLOAT32, SHAPE(2, 3, 4, 5));
    const clt_tensor *laid_out = VIEW(clt_channels_last, image);
    LAID_OUT(laid_out, SHAPE(2, 3, 4, 5), 60, 1, 15, 3);
    SAME(laid_out, image);
    assert_true(clt_may_share_memory(VIEW(clt_channels_last, laid_out), laid_out));
    REFUSED(clt_channels_last(slot(), FLOATS(SHAPE(2), 0)), CLT_BAD_SHAPE, "needs 4 dims");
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
        ENTRY(t_and_movedim_reorder_dims),
        ENTRY(diagonal_and_unfold_add_a_last_dim),
        ENTRY(view_and_unflatten_never_copy),
        ENTRY(a_view_as_another_dtype_has_the_same_bytes),
        ENTRY(channels_last_copies_only_when_it_must),
        ENTRY(a_result_follows_the_order_of_its_inputs_dims),
        ENTRY(bad_views_are_refused),
    };
    return RUN_TESTS(EVERYWHERE, views) > 0;
}
