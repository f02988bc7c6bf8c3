/* Tensors made with strides of the caller's choice, and wrapped host memory as a bounded out. */
#include "support/harness.h"

#define STRIDES(...) ((int64_t[]){__VA_ARGS__})

TEST(empty_strided_has_storage_just_large_enough) {
    clt_tensor *x = MADE_BY(clt_empty_strided, context, CLT_FLOAT32, INTS(2, 3), STRIDES(1, 4));
    LAID_OUT(x, SHAPE(2, 3), 1, 4);
    assert_int_equal(clt_context_stats(context).bytes_live, 10 * sizeof(float));
    clt_tensor *storage = MADE_BY(clt_as_strided, x, INTS(10), STRIDES(1), 0);
    OK(clt_fill(storage, clt_int(9)));
    OK(clt_copy(x, counting(CLT_FLOAT32, SHAPE(2, 3))));
    HOLDS(storage, SHAPE(10), 0, 3, 9, 9, 1, 4, 9, 9, 2, 5);
    REFUSED(clt_as_strided(slot(), x, INTS(11), STRIDES(1), 0), CLT_BAD_INDEX, "storage of 10");
}

TEST(empty_strided_takes_no_dims_no_elements_and_repeats) {
    assert_int_equal(clt_numel(MADE_BY(clt_empty_strided, context, CLT_INT8, 0, NULL, NULL)), 1);
    LAID_OUT(MADE_BY(clt_empty_strided, context, CLT_INT8, INTS(0, 3), STRIDES(7, 2)), SHAPE(0, 3),
             7, 2);
    LAID_OUT(MADE_BY(clt_empty_strided, context, CLT_INT8, INTS(50, 3), STRIDES(0, 1)),
             SHAPE(50, 3), 0, 1);
    assert_int_equal(clt_context_stats(context).bytes_live, 1 + 0 + 3);
}

TEST(bad_strides_are_refused) {
    clt_tensor **x = slot();
    REFUSED(clt_empty_strided(x, context, CLT_INT8, INTS(2), NULL), CLT_BAD_ARGUMENT, "strides");
    REFUSED(clt_empty_strided(x, context, CLT_INT8, INTS(2), STRIDES(-1)), CLT_BAD_ARGUMENT,
            "negative");
    REFUSED(clt_empty_strided(x, context, CLT_INT32, INTS(5), STRIDES(1LL << 62)), CLT_BAD_SHAPE,
            "overflow");
    assert_null(*x);
}

TEST(results_go_to_the_start_of_bounded_wrapped_memory) {
    float values[] = {9, 9, 9, 9, 9, 9, 9};
    clt_tensor *out =
        MADE_BY(clt_wrap, context, CLT_FLOAT32, INTS(2, 3), &(clt_host_memory){values});
    OK(clt_set_resize_mode(out, CLT_RESIZE_BOUNDED));
    OK(clt_neg(&out, FLOATS(SHAPE(2, 2), 1, 2, 3, 4)));
    LAID_OUT(out, SHAPE(2, 2), 2, 1);
    assert_memory_equal(values, ((float[]){-1, -2, -3, -4, 9, 9, 9}), sizeof values);

    OK(clt_neg(&out, FLOATS(SHAPE(0, 5), 0)));
    OK(clt_neg(&out, FLOATS(SHAPE(6, 1), 5)));
    REFUSED(clt_neg(&out, FLOATS(SHAPE(7, 1), 1)), CLT_BAD_SHAPE, "bounded to 6 elements");
    REFUSED(clt_neg(&out, FLOATS(SHAPE(6), 1)), CLT_BAD_SHAPE, "keeps the rank");
    LAID_OUT(out, SHAPE(6, 1), 1, 1);
    assert_memory_equal(values, ((float[]){-5, -5, -5, -5, -5, -5, 9}), sizeof values);
}

static void count_release(void *releases) {
    ++*(int *)releases;
}

TEST(resizing_does_not_release_the_memory) {
    int64_t rows[4];
    int releases = 0;
    clt_tensor *out = NULL;
    const clt_host_memory memory = {rows, .release = count_release, .owner = &releases};
    OK(clt_wrap(&out, context, CLT_INT64, INTS(4, 1), &memory));
    OK(clt_set_resize_mode(out, CLT_RESIZE_BOUNDED));
    OK(clt_nonzero(&out, FLOATS(SHAPE(4), 0, 1, 0, 1)));
    assert_int_equal(clt_sizes(out)[0], 2);
    assert_true(rows[0] == 1 && rows[1] == 3);
    assert_int_equal(releases, 0);
    clt_release(out);
    assert_int_equal(releases, 1);
}

TEST(only_contiguous_wrapped_memory_is_bounded_and_none_grows) {
    float values[4];
    clt_tensor *whole =
        MADE_BY(clt_wrap, context, CLT_FLOAT32, INTS(4), &(clt_host_memory){values});
    clt_tensor *gapped =
        MADE_BY(clt_wrap, context, CLT_FLOAT32, INTS(2), &(clt_host_memory){values, STRIDES(2)});
    REFUSED(clt_set_resize_mode(whole, CLT_RESIZE_UNBOUNDED), CLT_BAD_ARGUMENT, "cannot grow");
    REFUSED(clt_set_resize_mode(gapped, CLT_RESIZE_BOUNDED), CLT_BAD_ARGUMENT, "gaps");
    REFUSED(clt_set_resize_mode(MADE_BY(clt_narrow, whole, 0, 0, 2), CLT_RESIZE_BOUNDED),
            CLT_BAD_ARGUMENT, "a view");
}

int main(void) {
    const struct CMUnitTest strided[] = {
        ENTRY(empty_strided_has_storage_just_large_enough),
        ENTRY(empty_strided_takes_no_dims_no_elements_and_repeats),
        ENTRY(bad_strides_are_refused),
    };
    const struct CMUnitTest bounded[] = {
        ENTRY(results_go_to_the_start_of_bounded_wrapped_memory),
        ENTRY(resizing_does_not_release_the_memory),
        ENTRY(only_contiguous_wrapped_memory_is_bounded_and_none_grows),
    };
    return RUN_TESTS(EVERYWHERE | NOT_GPU | NOT_MOBILE, strided) + RUN_TESTS(ON_HOST, bounded) > 0;
}
