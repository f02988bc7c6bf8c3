/* Known values of the ops that index or rearrange. The expected ones are worked out by hand. */
#include "support/harness.h"

#define POSITIONS(extents, ...) TENSOR(CLT_INT64, extents, __VA_ARGS__)
#define INDICES(...) \
    COUNT(((const clt_tensor *[]){__VA_ARGS__})), ((const clt_tensor *[]){__VA_ARGS__})

static clt_tensor *grid(void) {
    return counting(CLT_FLOAT32, SHAPE(2, 3));
}

TEST(indexed_dims_stay_in_place_only_if_they_are_neighbours) {
    const clt_tensor *x = counting(CLT_FLOAT32, SHAPE(2, 3, 2));
    const clt_tensor *both = POSITIONS(SHAPE(2), -1, 0);
    HOLDS(MADE_BY(clt_index, x, INDICES(NULL, both, both)), SHAPE(2, 2), 5, 0, 11, 6);
    HOLDS(MADE_BY(clt_index, x, INDICES(both, NULL, both)), SHAPE(2, 3), 7, 9, 11, 0, 2, 4);
}

TEST(masks_and_positions_pick_elements) {
    const clt_tensor *mask = TENSOR(CLT_BOOL, SHAPE(3), 1, 0, 1);
    const clt_tensor *rows = POSITIONS(SHAPE(2, 1), 1, 0);
    HOLDS(MADE_BY(clt_index, grid(), INDICES(NULL, mask)), SHAPE(2, 2), 0, 2, 3, 5);
    HOLDS(MADE_BY(clt_masked_select, grid(), mask), SHAPE(4), 0, 2, 3, 5);
    HOLDS(MADE_BY(clt_embedding, rows, grid()), SHAPE(2, 1, 3), 3, 4, 5, 0, 1, 2);
    HOLDS(MADE_BY(clt_take_along_dim, grid(), rows, &(int64_t){1}), SHAPE(2, 1), 1, 3);
    HOLDS(MADE_BY(clt_one_hot, rows, -1), SHAPE(2, 1, 2), 0, 1, 1, 0);
}

/* Added in any other order, the 1 would not be lost. */
TEST(repeated_indices_take_effect_in_order) {
    const clt_tensor *zeros = FLOATS(SHAPE(2), 0);
    const clt_tensor *index = POSITIONS(SHAPE(4), 1, 0, 1, 1);
    const clt_tensor *values = FLOATS(SHAPE(4), 1e9, 5, 1, -1e9);
    HOLDS(MADE_BY(clt_scatter, zeros, 0, index, values), SHAPE(2), 5, -1e9);
    HOLDS(MADE_BY(clt_index_put, zeros, INDICES(index), values, false), SHAPE(2), 5, -1e9);
    HOLDS(MADE_BY(clt_scatter_add, zeros, 0, index, values), SHAPE(2), 5, 0);
    HOLDS(MADE_BY(clt_index_put, zeros, INDICES(index), values, true), SHAPE(2), 5, 0);
    HOLDS(MADE_BY(clt_index_add, zeros, 0, index, values, clt_int(2)), SHAPE(2), 10, 0);
    HOLDS(MADE_BY(clt_scatter_value, zeros, 0, index, clt_int(3)), SHAPE(2), 3, 3);
}

TEST(a_bad_index_is_named_and_nothing_is_written) {
    clt_tensor *x = FLOATS(SHAPE(3), 1, 2, 3);
    const clt_tensor *other = FLOATS(SHAPE(3), 9);
    const clt_tensor *index = POSITIONS(SHAPE(3), 0, 1, 7);
    REFUSED(clt_index_put(&x, x, INDICES(index), other, false), CLT_BAD_INDEX, "dim 0 holds 7");
    REFUSED(clt_index(&x, other, INDICES(index)), CLT_BAD_INDEX, "holds 7");
    REFUSED(clt_scatter(&x, x, 0, index, other), CLT_BAD_INDEX, "holds 7");
    REFUSED(clt_scatter_add(&x, other, 0, index, other), CLT_BAD_INDEX, "holds 7");
    REFUSED(clt_scatter_add(slot(), x, 0, index, other), CLT_BAD_INDEX, "holds 7");
    REFUSED(clt_index_add(&x, x, 0, index, other, clt_none()), CLT_BAD_INDEX, "holds 7");
    HOLDS(x, SHAPE(3), 1, 2, 3);
    REFUSED(clt_embedding(slot(), POSITIONS(SHAPE(1), -1), grid()), CLT_BAD_INDEX, "holds -1");
    REFUSED(clt_index(slot(), x, INDICES(POSITIONS(SHAPE(1), -4))), CLT_BAD_INDEX, "holds -4");
}

TEST(borders_are_copied_from_the_input) {
    const clt_tensor *row = FLOATS(SHAPE(1, 3), 1, 2, 3);
    HOLDS(MADE_BY(clt_pad_with_mode, row, INTS(2, 1), "reflect"), SHAPE(1, 6), 3, 2, 1, 2, 3, 2);
    HOLDS(MADE_BY(clt_pad_with_mode, row, INTS(2, 1), "replicate"), SHAPE(1, 6), 1, 1, 1, 2, 3, 3);
    HOLDS(MADE_BY(clt_pad_with_mode, row, INTS(2, 1), "circular"), SHAPE(1, 6), 2, 3, 1, 2, 3, 1);
    REFUSED(clt_pad_with_mode(slot(), row, INTS(3, 0), "reflect"), CLT_BAD_SHAPE, "too much");
}

TEST(elements_are_rearranged) {
    const clt_tensor *pair = FLOATS(SHAPE(2, 1), 1, 2);
    HOLDS(MADE_BY(clt_flip, grid(), INTS(-1)), SHAPE(2, 3), 2, 1, 0, 5, 4, 3);
    HOLDS(MADE_BY(clt_roll, grid(), INTS(-1), (int64_t[]){1}), SHAPE(2, 3), 1, 2, 0, 4, 5, 3);
    HOLDS(MADE_BY(clt_roll, grid(), INTS(8), NULL), SHAPE(2, 3), 4, 5, 0, 1, 2, 3);
    HOLDS(MADE_BY(clt_repeat, pair, INTS(2, 1)), SHAPE(4, 1), 1, 2, 1, 2);
    HOLDS(MADE_BY(clt_tiled, pair, INTS(2)), SHAPE(2, 2), 1, 1, 2, 2);
    HOLDS(MADE_BY(clt_repeat_interleave, pair, 2, NULL), SHAPE(4), 1, 1, 2, 2);
    HOLDS(MADE_BY(clt_tril, grid(), 0), SHAPE(2, 3), 0, 0, 0, 3, 4, 0);
    HOLDS(MADE_BY(clt_triu, grid(), 1), SHAPE(2, 3), 0, 1, 2, 0, 0, 5);
}

int main(void) {
    const struct CMUnitTest indexing[] = {
        ENTRY(indexed_dims_stay_in_place_only_if_they_are_neighbours),
        ENTRY(masks_and_positions_pick_elements),
        ENTRY(repeated_indices_take_effect_in_order),
        ENTRY(a_bad_index_is_named_and_nothing_is_written),
        ENTRY(borders_are_copied_from_the_input),
        ENTRY(elements_are_rearranged),
    };
    return RUN_TESTS(EVERYWHERE | NOT_MOBILE, indexing) > 0;
}
