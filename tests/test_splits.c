/* The splits, on the cases of Paddle's ATen tests and at their edges. */
#include "support/harness.h"

static clt_tensor *range(shape extents) {
    int64_t count = 1;
    for (int dim = 0; dim < extents.rank; dim++)
        count *= extents.sizes[dim];
    clt_tensor **flat = slot();
    clt_tensor **shaped = slot();
    OK(clt_arange(flat, context, CLT_FLOAT32, clt_none(), clt_int(count), clt_none()));
    OK(clt_reshape(shaped, *flat, extents.rank, extents.sizes));
    return *shaped;
}

/* The pieces must be consecutive parts of range(whole) along dim, with these lengths. */
static void check_pieces(const clt_tensor_list *pieces, shape whole, int dim, size_t count,
                         const int64_t *lengths) {
    assert_int_equal(pieces->count, count);
    int64_t inner = 1;
    for (int later = dim + 1; later < whole.rank; later++)
        inner *= whole.sizes[later];
    int64_t start = 0;
    for (size_t i = 0; i < count; start += lengths[i++]) {
        double values[32] = {0};
        const int64_t run = lengths[i] * inner;
        for (int64_t n = 0; n < clt_numel(pieces->items[i]); n++) {
            const int64_t value = n / run * whole.sizes[dim] * inner + start * inner + n % run;
            values[n] = (double)value;
        }
        shape part = whole;
        part.sizes[dim] = lengths[i];
        assert_ptr_equal(clt_context_of(pieces->items[i]), context);
        SAME(pieces->items[i], tensor_of(CLT_FLOAT32, part, COUNT(values), values));
    }
}

/* Calls function(pieces, range(whole), arguments...) and checks the lengths along dim. */
#define CHECK(function, whole, dim, lengths, ...)        \
    do {                                                 \
        clt_tensor_list *pieces = list();                \
        OK(function(pieces, range(whole), __VA_ARGS__)); \
        check_pieces(pieces, whole, dim, lengths);       \
    } while (0)

TEST(tensor_split_by_a_count) {
    CHECK(clt_tensor_split, SHAPE(9), 0, INTS(3, 3, 3), 3, 0);
    CHECK(clt_tensor_split, SHAPE(12), 0, INTS(3, 3, 3, 3), 4, 0);
    CHECK(clt_tensor_split, SHAPE(7), 0, INTS(3, 2, 2), 3, 0);
    CHECK(clt_tensor_split, SHAPE(2), 0, INTS(1, 1, 0), 3, -1);
}

TEST(tensor_split_by_indices) {
    CHECK(clt_tensor_split_indices, SHAPE(10), 0, INTS(2, 1, 2, 5), INTS(2, 3, 5), 0);
    CHECK(clt_tensor_split_indices, SHAPE(10), 0, INTS(0, 7, 3, 0), INTS(INT64_MIN, -3, INT64_MAX),
          0);
    CHECK(clt_tensor_split_indices, SHAPE(10), 0, INTS(10), 0, NULL, 0);
}

TEST(tensor_split_by_a_tensor_of_indices_or_a_0_dim_count) {
    CHECK(clt_tensor_split_tensor, SHAPE(10), 0, INTS(3, 4, 3), TENSOR(CLT_INT64, SHAPE(2), 3, 7),
          0);
    CHECK(clt_tensor_split_tensor, SHAPE(9), 0, INTS(3, 3, 3), TENSOR(CLT_INT64, ZERO_DIM, 3), 0);
}

TEST(tensor_split_by_indices_written_through_a_host_pointer) {
    clt_tensor **indices = slot();
    void *data = NULL;
    OK(clt_empty(indices, reference, CLT_INT64, INTS(2)));
    OK(clt_data(&data, *indices));
    ((int64_t *)data)[0] = 3;
    ((int64_t *)data)[1] = 7;
    CHECK(clt_tensor_split_tensor, SHAPE(10), 0, INTS(3, 4, 3), *indices, 0);
}

TEST(split_by_one_size) {
    CHECK(clt_split, SHAPE(10), 0, INTS(3, 3, 3, 1), 3, 0);
    CHECK(clt_split, SHAPE(10), 0, INTS(10), INT64_MAX, 0);
    CHECK(clt_split, SHAPE(0, 2), 0, INTS(0), 0, 0);
    CHECK(clt_unsafe_split, SHAPE(10), 0, INTS(4, 4, 2), 4, 0);
}

TEST(split_along_inner_dims) {
    CHECK(clt_split, SHAPE(2, 3, 4), 1, INTS(2, 1), 2, 1);
    CHECK(clt_split, SHAPE(2, 3, 4), 2, INTS(2, 2), 2, 2);
}

TEST(split_by_listed_sizes) {
    CHECK(clt_split_with_sizes, SHAPE(10), 0, INTS(2, 3, 5), INTS(2, 3, 5), 0);
    CHECK(clt_split_with_sizes, SHAPE(12), 0, INTS(4, 4, 4), INTS(4, 4, 4), 0);
    CHECK(clt_unsafe_split_with_sizes, SHAPE(10), 0, INTS(3, 3, 4), INTS(3, 3, 4), 0);
    clt_tensor_list *none = list();
    OK(clt_split_with_sizes(none, range(SHAPE(0)), 0, NULL, 0));
    assert_int_equal(none->count, 0);
}

TEST(chunk_may_give_fewer_pieces) {
    CHECK(clt_chunk, SHAPE(7), 0, INTS(3, 3, 1), 3, 0);
    CHECK(clt_chunk, SHAPE(5), 0, INTS(2, 2, 1), 4, 0);
    CHECK(clt_chunk, SHAPE(0), 0, INTS(0, 0, 0), 3, 0);
}

TEST(hsplit_cuts_columns_or_the_only_dim) {
    CHECK(clt_hsplit, SHAPE(6), 0, INTS(2, 2, 2), 3);
    CHECK(clt_hsplit, SHAPE(3, 4), 1, INTS(2, 2), 2);
    CHECK(clt_hsplit_indices, SHAPE(10), 0, INTS(2, 3, 5), INTS(2, 5));
}

TEST(vsplit_cuts_rows) {
    CHECK(clt_vsplit, SHAPE(6, 2), 0, INTS(2, 2, 2), 3);
    CHECK(clt_vsplit_indices, SHAPE(6, 2), 0, INTS(2, 2, 2), INTS(2, 4));
}

TEST(dsplit_cuts_the_third_dim) {
    CHECK(clt_dsplit, SHAPE(2, 3, 4), 2, INTS(2, 2), 2);
    CHECK(clt_dsplit_indices, SHAPE(2, 3, 5), 2, INTS(2, 1, 2), INTS(2, 3));
}

TEST(an_element_of_a_piece_can_be_read) {
    clt_tensor_list *pieces = list();
    clt_tensor **element = slot();
    clt_scalar value;
    OK(clt_tensor_split(pieces, range(SHAPE(9)), 3, 0));
    OK(clt_select(element, pieces->items[1], 0, 2));
    OK(clt_item(&value, *element));
    assert_true(value.kind == CLT_SCALAR_FLOAT && value.f == 5);
}

TEST(bad_splits_are_refused) {
    const clt_tensor *row = range(SHAPE(6));
    clt_tensor_list *pieces = list();
    REFUSED(clt_split(pieces, FLOATS(ZERO_DIM, 1), 1, 0), CLT_BAD_SHAPE, "0-dim");
    REFUSED(clt_split(pieces, row, 0, 0), CLT_BAD_ARGUMENT, "split: split_size is 0");
    REFUSED(clt_split(pieces, row, 2, 1), CLT_BAD_INDEX, "dim 1 is out of range");
    REFUSED(clt_split_with_sizes(pieces, row, INTS(2, 3), 0), CLT_BAD_SHAPE, "add up to 5");
    REFUSED(clt_split_with_sizes(pieces, row, INTS(7, -1), 0), CLT_BAD_ARGUMENT, "negative");
    REFUSED(clt_split_with_sizes(pieces, row, INTS(INT64_MAX, INT64_MAX, 8), 0), CLT_BAD_SHAPE,
            "overflows");
    REFUSED(clt_chunk(pieces, row, 0, 0), CLT_BAD_ARGUMENT, "chunks is 0");
    REFUSED(clt_tensor_split(pieces, row, INT64_MAX, 0), CLT_BAD_ARGUMENT, "more than the limit");
    REFUSED(clt_tensor_split_tensor(pieces, row, TENSOR(CLT_INT32, SHAPE(1), 2), 0), CLT_BAD_DTYPE,
            "must be int64");
    REFUSED(clt_tensor_split_tensor(pieces, row, TENSOR(CLT_INT64, SHAPE(1, 1), 2), 0),
            CLT_BAD_SHAPE, "0-dim or 1-D");
    REFUSED(clt_hsplit(pieces, row, 4), CLT_BAD_SHAPE, "hsplit: 4 sections do not divide");
    REFUSED(clt_vsplit(pieces, row, 2), CLT_BAD_SHAPE, "at least 2 dims");
    REFUSED(clt_dsplit(pieces, range(SHAPE(2, 2)), 2), CLT_BAD_SHAPE, "at least 3 dims");
    assert_int_equal(pieces->count, 0);
}

TEST(a_split_moves_and_allocates_nothing) {
    const clt_tensor *parent = counting(CLT_FLOAT32, SHAPE(64, 48));
    const clt_stats before = clt_context_stats(context);
    for (int64_t dim = 0; dim < 2; dim++) {
        OK(clt_split(list(), parent, 5, dim));
        OK(clt_chunk(list(), parent, 7, dim));
        OK(clt_tensor_split_indices(list(), parent, INTS(1, 9), dim));
    }
    const clt_stats after = clt_context_stats(context);
    assert_memory_equal(&before, &after, sizeof before);
}

TEST(a_write_to_a_piece_shows_in_the_parent_and_back) {
    clt_tensor *parent = counting(CLT_FLOAT32, SHAPE(2, 5));
    clt_tensor_list *pieces = list();
    OK(clt_split(pieces, parent, 2, 1));
    OK(clt_sub_scalar(&pieces->items[1], pieces->items[1], clt_int(100), clt_none()));
    OK(clt_upload(pieces->items[2], (float[]){-1, -2}, 2 * sizeof(float)));
    HOLDS(parent, SHAPE(2, 5), 0, 1, -98, -97, -1, 5, 6, -93, -92, -2);
    OK(clt_fill(parent, clt_int(3)));
    HOLDS(pieces->items[0], SHAPE(2, 2), 3);
}

TEST(a_piece_outlives_its_parent) {
    clt_tensor *parent = NULL;
    clt_tensor_list *pieces = list();
    OK(clt_arange(&parent, context, CLT_INT32, clt_none(), clt_int(6), clt_none()));
    OK(clt_split(pieces, parent, 4, 0));
    clt_release(parent);
    TENSOR(CLT_INT32, SHAPE(6), -1); /* would take the parent's buffer, had that been freed */
    HOLDS(pieces->items[1], SHAPE(2), 4, 5);
}

int main(void) {
    const struct CMUnitTest splits[] = {
        ENTRY(tensor_split_by_a_count),
        ENTRY(tensor_split_by_indices),
        ENTRY(tensor_split_by_a_tensor_of_indices_or_a_0_dim_count),
        ENTRY(tensor_split_by_indices_written_through_a_host_pointer),
        ENTRY(split_by_one_size),
        ENTRY(split_along_inner_dims),
        ENTRY(split_by_listed_sizes),
        ENTRY(chunk_may_give_fewer_pieces),
        ENTRY(hsplit_cuts_columns_or_the_only_dim),
        ENTRY(vsplit_cuts_rows),
        ENTRY(dsplit_cuts_the_third_dim),
        ENTRY(an_element_of_a_piece_can_be_read),
        ENTRY(bad_splits_are_refused),
        ENTRY(a_split_moves_and_allocates_nothing),
        ENTRY(a_write_to_a_piece_shows_in_the_parent_and_back),
        ENTRY(a_piece_outlives_its_parent),
    };
    return RUN_TESTS(EVERYWHERE, splits) > 0;
}
