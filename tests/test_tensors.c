/* Making tensors, moving their data, and the rules for out. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

TEST(every_dtype_round_trips_at_ranks_0_and_16_and_empty) {
    const shape shapes[] = {ZERO_DIM, SHAPE(2, 0, 3),
                            SHAPE(2, 1, 1, 1, 1, 1, 1, 3, 1, 1, 1, 1, 1, 1, 1, 2)};
    const char sent[96] =
        "Bytes that no dtype has any reason to change on their way there and back.";
    for (clt_dtype dtype = 0; dtype < CLT_DTYPE_COUNT; dtype++) {
        for (size_t i = 0; i < COUNT(shapes); i++) {
            char received[sizeof sent] = "";
            clt_tensor **tensor = slot();
            OK(clt_from_data(tensor, context, dtype, shapes[i].rank, shapes[i].sizes, sent));
            OK(clt_download(*tensor, received, clt_nbytes(*tensor)));
            assert_int_equal(clt_numel(*tensor), ((int64_t[]){1, 0, 12})[i]);
            assert_memory_equal(received, sent, clt_nbytes(*tensor));
        }
    }
}

/* Large enough for the gpu profile's pinned staging to need three parts. */
TEST(a_large_transfer_to_an_offset_view_round_trips) {
    const int64_t count = 4500007;
    int32_t *sent = malloc(count * sizeof *sent);
    for (int64_t i = 0; i < count; i++)
        sent[i] = (int32_t)(i * 7);
    clt_tensor *whole = TENSOR(CLT_INT32, SHAPE(count + 4), -1);
    clt_tensor **part = slot();
    OK(clt_narrow(part, whole, 0, 3, count));
    OK(clt_upload(*part, sent, count * sizeof *sent));
    int32_t *all = bytes_of(whole);
    int32_t *received = bytes_of(*part);
    const bool right = all[2] == -1 && all[count + 3] == -1 &&
                       memcmp(all + 3, sent, count * sizeof *sent) == 0 &&
                       memcmp(received, sent, count * sizeof *sent) == 0;
    free(sent);
    free(all);
    free(received);
    assert_true(right);
}

TEST(copies_between_contexts_broadcast_cast_and_follow_strides) {
    clt_context *second = NULL;
    OK(clt_context_create(&second, &(clt_context_options){.device = test_device()}));
    clt_context *const others[] = {reference, second};
    for (size_t i = 0; i < COUNT(others); i++) {
        clt_tensor **gapped = slot();
        clt_tensor **there = slot();
        clt_tensor **turned = slot();
        OK(clt_slice(gapped, counting(CLT_INT16, SHAPE(6)), 0, 1, 6, 2));
        OK(clt_to_context(there, *gapped, others[i]));
        assert_ptr_equal(clt_context_of(*there), others[i]);
        clt_tensor *back = FLOATS(SHAPE(3, 2), 0);
        OK(clt_permute(turned, back, INTS(1, 0)));
        OK(clt_copy(*turned, *there));
        HOLDS(back, SHAPE(3, 2), 1, 1, 3, 3, 5, 5);
    }
    clt_context_release(second); /* its tensors keep it until they are released */
}

TEST(fill_converts_its_value_or_refuses_it) {
    clt_tensor *bytes = TENSOR(CLT_UINT8, SHAPE(3), 0);
    OK(clt_fill(bytes, clt_float(7.9)));
    HOLDS(bytes, SHAPE(3), 7);
    OK(clt_fill(bytes, clt_int(-1)));
    REFUSED(clt_fill(bytes, clt_int(300)), CLT_BAD_ARGUMENT, "300 is out of range for uint8");
    REFUSED(clt_fill(bytes, clt_float(NAN)), CLT_BAD_ARGUMENT, "out of range");
    REFUSED(clt_fill(bytes, clt_none()), CLT_BAD_ARGUMENT, "value must be a number");
    HOLDS(bytes, SHAPE(3), 255);
    clt_tensor **large = slot();
    clt_scalar value;
    OK(clt_full(large, context, CLT_UINT64, 0, NULL, clt_uint(UINT64_MAX)));
    OK(clt_item(&value, *large));
    assert_true(value.kind == CLT_SCALAR_UINT && value.u == UINT64_MAX);
    REFUSED(clt_item(&value, bytes), CLT_BAD_SHAPE, "exactly one element");
}

static clt_tensor *range(clt_dtype dtype, clt_scalar start, clt_scalar end, clt_scalar step) {
    clt_tensor **tensor = slot();
    OK(clt_arange(tensor, context, dtype, start, end, step));
    return *tensor;
}

TEST(arange_counts_in_either_direction) {
    HOLDS(range(CLT_INT8, clt_int(5), clt_int(-4), clt_int(-3)), SHAPE(3), 5, 2, -1);
    HOLDS(range(CLT_FLOAT16, clt_int(1), clt_float(2.1), clt_float(0.5)), SHAPE(3), 1, 1.5, 2);
    HOLDS(range(CLT_FLOAT64, clt_int(2), clt_int(2), clt_none()), SHAPE(0), 0);
    HOLDS(range(CLT_INT64, clt_int(INT64_MIN), clt_int(INT64_MAX), clt_int(1LL << 62)), SHAPE(4),
          -0x1p63, -0x1p62, 0, 0x1p62);
    SAME(range(CLT_FLOAT32, clt_none(), clt_int(70001), clt_none()),
         counting(CLT_FLOAT32, SHAPE(70001)));
    REFUSED(clt_arange(slot(), context, CLT_INT32, clt_int(5), clt_int(1), clt_none()),
            CLT_BAD_ARGUMENT, "does not lead from 5 to 1");
    REFUSED(clt_arange(slot(), context, CLT_INT32, clt_none(), clt_int(4), clt_float(0.5)),
            CLT_BAD_ARGUMENT, "step is 0.5");
    REFUSED(clt_arange(slot(), context, CLT_FLOAT32, clt_none(), clt_float(1e30), clt_none()),
            CLT_BAD_SHAPE, "too long");
}

TEST(linspace_includes_both_ends) {
    SAME(MADE_BY(clt_linspace, context, CLT_FLOAT16, clt_int(1), clt_int(-1), 5),
         TENSOR(CLT_FLOAT16, SHAPE(5), 1, 0.5, 0, -0.5, -1));
    SAME(MADE_BY(clt_linspace, context, CLT_FLOAT64, clt_float(0.1), clt_float(0.3), 2),
         TENSOR(CLT_FLOAT64, SHAPE(2), 0.1, 0.3));
    SAME(MADE_BY(clt_linspace, context, CLT_INT8, clt_float(-2.9), clt_int(3), 4),
         TENSOR(CLT_INT8, SHAPE(4), -2, 0, 1, 3));
    SAME(MADE_BY(clt_linspace, context, CLT_FLOAT32, clt_int(4), clt_int(9), 1),
         TENSOR(CLT_FLOAT32, SHAPE(1), 4));
    SAME(MADE_BY(clt_linspace, context, CLT_FLOAT32, clt_int(4), clt_int(9), 0),
         TENSOR(CLT_FLOAT32, SHAPE(0), 0));
    SAME(MADE_BY(clt_linspace, context, CLT_FLOAT32, clt_int(0), clt_int(70000), 70001),
         counting(CLT_FLOAT32, SHAPE(70001)));
    REFUSED(clt_linspace(slot(), context, CLT_INT8, clt_int(0), clt_int(300), 2), CLT_BAD_ARGUMENT,
            "out of range for int8");
    REFUSED(clt_linspace(slot(), context, CLT_INT8, clt_int(0), clt_int(1), -1), CLT_BAD_ARGUMENT,
            "steps is -1");
}

TEST(eye_has_ones_on_its_diagonal) {
    SAME(MADE_BY(clt_eye, context, CLT_FLOAT32, 2, 3),
         TENSOR(CLT_FLOAT32, SHAPE(2, 3), 1, 0, 0, 0, 1, 0));
    SAME(MADE_BY(clt_eye, context, CLT_BOOL, 3, 1), TENSOR(CLT_BOOL, SHAPE(3, 1), 1, 0, 0));
    SAME(MADE_BY(clt_eye, context, CLT_FLOAT32, 0, 3), TENSOR(CLT_FLOAT32, SHAPE(0, 3), 0));
    REFUSED(clt_eye(slot(), context, CLT_FLOAT32, 2, -1), CLT_BAD_SHAPE, "negative size");
}

TEST(impossible_tensors_are_refused) {
    const int64_t ones[17] = {0};
    REFUSED(clt_empty(slot(), context, CLT_FLOAT32, 17, ones), CLT_UNSUPPORTED, "rank 17");
    REFUSED(clt_empty(slot(), context, CLT_FLOAT32, INTS(2, -1)), CLT_BAD_SHAPE, "negative size");
    REFUSED(clt_empty(slot(), context, CLT_FLOAT32, INTS(1LL << 31, 1LL << 31)), CLT_BAD_SHAPE,
            "overflows");
    REFUSED(clt_empty(slot(), context, CLT_INT8, INTS(1LL << 50)), CLT_OUT_OF_MEMORY,
            "1125899906842624 bytes exceeds the largest buffer");
    REFUSED(clt_empty(slot(), context, CLT_DTYPE_COUNT, INTS(1)), CLT_BAD_DTYPE, "not a dtype");
    REFUSED(clt_upload(FLOATS(SHAPE(2), 0), ones, 4), CLT_BAD_SHAPE, "the data has 4 bytes");
    REFUSED(clt_add(slot(), TENSOR(CLT_UINT16, SHAPE(1), 1), FLOATS(SHAPE(1), 1), clt_none()),
            CLT_BAD_DTYPE, "input is uint16");

    clt_tensor **column = slot();
    clt_tensor **row = slot();
    OK(clt_expand(column, FLOATS(ZERO_DIM, 1), INTS(1LL << 40, 1)));
    OK(clt_expand(row, FLOATS(ZERO_DIM, 1), INTS(1LL << 40)));
    REFUSED(clt_minimum(slot(), *column, *row), CLT_BAD_SHAPE, "overflows");
}

TEST(null_is_refused_by_name) {
    clt_tensor *tensor = FLOATS(SHAPE(1, 2), 1);
    REFUSED(clt_sub(NULL, tensor, tensor, clt_none()), CLT_BAD_ARGUMENT, "sub: out is NULL");
    REFUSED(clt_minimum(slot(), tensor, NULL), CLT_BAD_ARGUMENT, "minimum: other is NULL");
    REFUSED(clt_max_pool1d(slot(), NULL, tensor, NULL), CLT_BAD_ARGUMENT, "params is NULL");
    REFUSED(clt_empty(slot(), NULL, CLT_INT8, INTS(1)), CLT_BAD_ARGUMENT, "context is NULL");
    REFUSED(clt_empty(slot(), context, CLT_INT8, 1, NULL), CLT_BAD_ARGUMENT, "sizes is NULL");
    REFUSED(clt_download(tensor, NULL, 8), CLT_BAD_ARGUMENT, "data is NULL");
    REFUSED(clt_cast(slot(), NULL, CLT_INT8), CLT_BAD_ARGUMENT, "input is NULL");
    REFUSED(clt_hsplit(list(), NULL, 1), CLT_BAD_ARGUMENT, "input is NULL");
    REFUSED(clt_reshape(slot(), tensor, 1, NULL), CLT_BAD_ARGUMENT, "sizes is NULL");
    REFUSED(clt_call(list(), NULL, NULL, NULL), CLT_BAD_ARGUMENT, "op is NULL");
    REFUSED(clt_load(slot(), context, NULL), CLT_BAD_ARGUMENT, "path is NULL");
    REFUSED(clt_save(tensor, NULL), CLT_BAD_ARGUMENT, "path is NULL");
}

TEST(tensors_of_another_context_are_refused) {
    clt_tensor *here = FLOATS(SHAPE(2), 1);
    clt_tensor **there = slot();
    OK(clt_to_context(there, here, reference));
    REFUSED(clt_add(slot(), here, *there, clt_none()), CLT_BAD_ARGUMENT,
            "other belongs to another context");
    REFUSED(clt_add(there, here, here, clt_none()), CLT_BAD_ARGUMENT, "out belongs to another");
    HOLDS(*there, SHAPE(2), 1);
}

TEST(a_bounded_out_is_bounded_by_its_first_count) {
    clt_tensor *out = resizable(CLT_RESIZE_BOUNDED, SHAPE(2, 3));
    OK(clt_add_scalar(&out, FLOATS(SHAPE(1, 1), 1), clt_int(1), clt_none()));
    OK(clt_add_scalar(&out, FLOATS(SHAPE(6, 1), 2), clt_int(1), clt_none()));
    REFUSED(clt_add_scalar(&out, FLOATS(SHAPE(7, 1), 1), clt_int(1), clt_none()), CLT_BAD_SHAPE,
            "bounded to 6 elements");
    REFUSED(clt_add_scalar(&out, FLOATS(SHAPE(6), 1), clt_int(1), clt_none()), CLT_BAD_SHAPE,
            "keeps the rank");
    HOLDS(out, SHAPE(6, 1), 3);
}

TEST(a_growing_out_may_be_an_input_and_leaves_its_views_alone) {
    clt_tensor *out = resizable(CLT_RESIZE_UNBOUNDED, SHAPE(1, 2));
    clt_tensor **old = slot();
    OK(clt_fill(out, clt_int(10)));
    OK(clt_select(old, out, 0, 0));
    REFUSED(clt_set_resize_mode(*old, CLT_RESIZE_BOUNDED), CLT_BAD_ARGUMENT, "a view");
    OK(clt_sub(&out, out, FLOATS(SHAPE(2, 1), 1, 2), clt_none()));
    HOLDS(out, SHAPE(2, 2), 9, 9, 8, 8);
    HOLDS(*old, SHAPE(2), 10);
}

TEST(an_empty_out_can_take_any_rank_once) {
    clt_tensor *out = resizable(CLT_RESIZE_IF_EMPTY, SHAPE(0));
    OK(clt_add_scalar(&out, TENSOR(CLT_INT8, SHAPE(2, 1), 1), clt_int(1), clt_none()));
    SAME(out, FLOATS(SHAPE(2, 1), 2));
    REFUSED(clt_add_scalar(&out, FLOATS(SHAPE(3), 1), clt_int(1), clt_none()), CLT_BAD_SHAPE,
            "shape");
}

TEST(an_out_that_overlaps_an_input_sees_it_unchanged) {
    enum { LENGTH = 40000 };
    clt_tensor *line = counting(CLT_FLOAT32, SHAPE(LENGTH + 1));
    clt_tensor **later = slot();
    clt_tensor **earlier = slot();
    OK(clt_narrow(later, line, 0, 1, LENGTH));
    OK(clt_narrow(earlier, line, 0, 0, LENGTH));
    OK(clt_sub(later, *later, *earlier, clt_none()));
    HOLDS(*later, SHAPE(LENGTH), 1);

    clt_tensor *square = counting(CLT_FLOAT32, SHAPE(2, 2));
    clt_tensor **turned = slot();
    OK(clt_permute(turned, square, INTS(1, 0)));
    OK(clt_sub(&square, square, *turned, clt_none()));
    HOLDS(square, SHAPE(2, 2), 0, -1, 1, 0);
}

TEST(an_out_with_two_elements_in_one_place_is_refused) {
    const clt_tensor *ones = FLOATS(SHAPE(3, 3), 1);
    clt_tensor *storage = FLOATS(SHAPE(13), 0);
    clt_tensor **expanded = slot();
    clt_tensor **colliding = slot();
    clt_tensor **interleaved = slot();
    OK(clt_as_strided(expanded, storage, INTS(3, 3), (int64_t[]){0, 1}, 0));
    OK(clt_as_strided(colliding, storage, INTS(3, 3), (int64_t[]){2, 4}, 0));
    OK(clt_as_strided(interleaved, storage, INTS(3, 3), (int64_t[]){2, 3}, 0));
    REFUSED(clt_add(expanded, ones, ones, clt_none()), CLT_BAD_ARGUMENT, "in one place");
    REFUSED(clt_add(colliding, ones, ones, clt_none()), CLT_BAD_ARGUMENT, "in one place");
    OK(clt_add(interleaved, ones, ones, clt_none()));
    HOLDS(storage, SHAPE(13), 2, 0, 2, 2, 2, 2, 2, 2, 2, 0, 2, 0, 0);
}

static void count_release(void *count) {
    ++*(int *)count;
}

TEST(only_the_host_wraps_memory_and_has_a_data_pointer) {
    float memory[] = {1, 2, 3, 4, 5, 6};
    int releases = 0;
    const clt_host_memory turned = {memory, (int64_t[]){1, 3}, false, count_release, &releases};
    clt_tensor *wrapped = NULL;
    void *data = NULL;
    if (!on_host()) {
        REFUSED(clt_wrap(&wrapped, context, CLT_FLOAT32, INTS(3, 2), &turned), CLT_BAD_ARGUMENT,
                "only the host");
        REFUSED(clt_data(&data, FLOATS(SHAPE(1), 0)), CLT_BAD_ARGUMENT, "download it");
        assert_int_equal(releases, 0);
        return;
    }
    clt_tensor *row = NULL;
    OK(clt_wrap(&wrapped, context, CLT_FLOAT32, INTS(3, 2), &turned));
    OK(clt_select(&row, wrapped, 0, 1));
    clt_release(wrapped);
    OK(clt_sub_scalar(&row, row, clt_int(10), clt_none()));
    OK(clt_data(&data, row));
    assert_true(data == &memory[1] && memory[1] == -8 && memory[4] == -5 && releases == 0);
    clt_release(row);
    assert_int_equal(releases, 1);
}

TEST(wrapped_memory_is_checked_for_overlap_alignment_and_writing) {
    float memory[] = {1, 2, 4, 8};
    clt_tensor **first = slot();
    clt_tensor **shifted = slot();
    OK(clt_wrap(first, reference, CLT_FLOAT32, INTS(3),
                &(clt_host_memory){memory, .read_only = true}));
    OK(clt_wrap(shifted, reference, CLT_FLOAT32, INTS(3), &(clt_host_memory){.data = memory + 1}));
    OK(clt_copy(*shifted, *first));
    assert_memory_equal(memory, ((float[]){1, 1, 2, 4}), sizeof memory);
    REFUSED(clt_fill(*first, clt_int(0)), CLT_BAD_ARGUMENT, "read-only");
    REFUSED(clt_wrap(slot(), reference, CLT_FLOAT32, INTS(1),
                     &(clt_host_memory){.data = (char *)memory + 1}),
            CLT_BAD_ARGUMENT, "not aligned");
}

TEST(wrapped_memory_is_never_replaced_by_a_resize) {
    float memory[2] = {0};
    clt_tensor **wrapped = slot();
    clt_tensor **ones = slot();
    OK(clt_full(ones, reference, CLT_FLOAT32, INTS(2), clt_int(1)));
    OK(clt_wrap(wrapped, reference, CLT_FLOAT32, INTS(0), &(clt_host_memory){.data = memory}));
    OK(clt_set_resize_mode(*wrapped, CLT_RESIZE_IF_EMPTY));
    REFUSED(clt_neg(wrapped, *ones), CLT_BAD_SHAPE, "wrapped memory cannot be resized");
    assert_int_equal(clt_numel(*wrapped), 0);
}

int main(void) {
    const struct CMUnitTest tensors[] = {
        ENTRY(wrapped_memory_is_never_replaced_by_a_resize),
        ENTRY(every_dtype_round_trips_at_ranks_0_and_16_and_empty),
        ENTRY(a_large_transfer_to_an_offset_view_round_trips),
        ENTRY(copies_between_contexts_broadcast_cast_and_follow_strides),
        ENTRY(fill_converts_its_value_or_refuses_it),
        ENTRY(arange_counts_in_either_direction),
        ENTRY(linspace_includes_both_ends),
        ENTRY(eye_has_ones_on_its_diagonal),
        ENTRY(impossible_tensors_are_refused),
        ENTRY(null_is_refused_by_name),
        ENTRY(tensors_of_another_context_are_refused),
        ENTRY(a_bounded_out_is_bounded_by_its_first_count),
        ENTRY(a_growing_out_may_be_an_input_and_leaves_its_views_alone),
        ENTRY(an_empty_out_can_take_any_rank_once),
        ENTRY(an_out_that_overlaps_an_input_sees_it_unchanged),
        ENTRY(an_out_with_two_elements_in_one_place_is_refused),
        ENTRY(only_the_host_wraps_memory_and_has_a_data_pointer),
        ENTRY(wrapped_memory_is_checked_for_overlap_alignment_and_writing),
    };
    return RUN_TESTS(EVERYWHERE, tensors) > 0;
}
