/* The op table's rows for the ops that move elements, and their typed functions. */
#include "ops/rows.h"
#include "ops/index/index.h"

#include <stdlib.h>

/* clang-format off */
#define MOVEMENT(name, summary, logic, ...) \
    [CLT_OP_##name] = {OP(#name, summary, MOVEMENT, PARAMS(__VA_ARGS__), OUTS(1)), &logic, CLT_OP_##name}
#define TENSORS PARAM("tensors", OPERAND, CLT_ARG_LIST)
#define DIAGONAL PARAM("diagonal", POSITION, INT_KIND, DEFAULT_INT(0))
#define TRIANGLE_IN_PLACE(name) \
    [CLT_OP_##name##_] = {OP(#name "_", "Do " #name " in place", IN_PLACE, PARAMS(INPUT, DIAGONAL)), \
                          &clt_triangle_logic, CLT_OP_##name##_}

static const clt_op_row rows[] = {
    MOVEMENT(cat, "The tensors, joined along a dim", clt_join_logic, TENSORS, DIM_OR(0)),
    MOVEMENT(stack, "The tensors, joined along a new dim", clt_join_logic, TENSORS, DIM_OR(0)),
    MOVEMENT(pad, "A border added before and after each dim, starting with the last", clt_pad_logic,
             INPUT, PARAM("pad", PADDING, LIST_KIND),
             PARAM("mode", OPTION, CLT_ARG_TEXT, DEFAULT_TEXT("constant"),
                   CHOICES("constant", "reflect", "replicate", "circular")),
             PARAM("value", FILL_VALUE, NUMBER_KIND, DEFAULT_NONE)),
    MOVEMENT(gather, "For each element of index, the input's at that position along a dim",
             clt_gather_logic, INPUT, DIM, PARAM("index", INDEX, TENSOR_KIND)),
    MOVEMENT(index_select, "The slices at the listed positions along a dim",
             clt_gather_logic, INPUT, DIM, PARAM("index", INDEX_LIST, TENSOR_KIND)),
    MOVEMENT(nonzero, "The coordinates of the elements that are not zero", clt_nonzero_logic, INPUT),
    MOVEMENT(flip, "The elements in reverse order along some dims", clt_flip_logic,
             INPUT, PARAM("dims", DIM, LIST_KIND)),
    MOVEMENT(roll, "The elements moved along some dims, wrapping round at the end", clt_roll_logic,
             INPUT, PARAM("shifts", POSITION, INT_KIND | LIST_KIND),
             PARAM("dims", DIM, INT_KIND | LIST_KIND, DEFAULT_NONE)),
    MOVEMENT(repeat, "Copies of the input side by side, with a count for each dim", clt_repeat_logic,
             INPUT, PARAM("repeats", REPEATS, LIST_KIND)),
    MOVEMENT(tile, "The same as repeat, but the first dims need no counts", clt_repeat_logic,
             INPUT, PARAM("dims", REPEATS, LIST_KIND)),
    MOVEMENT(repeat_interleave, "Each slice along a dim, several times in a row", clt_interleave_logic,
             INPUT, PARAM("repeats", REPEATS, INT_KIND), PARAM("dim", DIM, INT_KIND, DEFAULT_NONE),
             PARAM("output_size", COUNT, INT_KIND, DEFAULT_NONE, KEYWORD_ONLY)),
    MOVEMENT(tril, "Each matrix, with zeros above a diagonal", clt_triangle_logic, INPUT, DIAGONAL),
    MOVEMENT(triu, "Each matrix, with zeros below a diagonal", clt_triangle_logic, INPUT, DIAGONAL),
    TRIANGLE_IN_PLACE(tril),
    TRIANGLE_IN_PLACE(triu),
};
/* clang-format on */

const clt_op_rows clt_index_rows = ROWS(rows);

#define CALL(op, ...) clt_call_row(&rows[op], out, NULL, (const clt_arg[]){__VA_ARGS__})

static clt_status join(clt_index_op op, clt_tensor **out, size_t count,
                       const clt_tensor *const *tensors, int64_t dim) {
    if (count > 0)
        CLT_REQUIRE(tensors);
    clt_arg *items = calloc(count ? count : 1, sizeof *items);
    if (!items)
        return clt_out_of_memory(count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = clt_tensor_arg(tensors[i]);
    const clt_status status = CALL(op, {CLT_ARG_LIST, .list = {count, items}}, clt_int_arg(dim));
    free(items);
    return status;
}

clt_status clt_cat(clt_tensor **out, size_t count, const clt_tensor *const *tensors, int64_t dim) {
    return CLT_PUBLIC_CALL("cat", join(CLT_OP_cat, out, count, tensors, dim));
}

clt_status clt_stack(clt_tensor **out, size_t count, const clt_tensor *const *tensors,
                     int64_t dim) {
    return CLT_PUBLIC_CALL("stack", join(CLT_OP_stack, out, count, tensors, dim));
}

clt_status clt_pad(clt_tensor **out, const clt_tensor *input, size_t count, const int64_t *pad,
                   clt_scalar value) {
    return CALL(CLT_OP_pad, clt_tensor_arg(input), clt_ints_arg(count, pad), {0},
                clt_scalar_arg(value));
}

clt_status clt_pad_with_mode(clt_tensor **out, const clt_tensor *input, size_t count,
                             const int64_t *pad, const char *mode) {
    return CALL(CLT_OP_pad, clt_tensor_arg(input), clt_ints_arg(count, pad),
                {CLT_ARG_TEXT, .text = mode}, {0});
}

clt_status clt_flip(clt_tensor **out, const clt_tensor *input, size_t count, const int64_t *dims) {
    return CALL(CLT_OP_flip, clt_tensor_arg(input), clt_ints_arg(count, dims));
}

clt_status clt_roll(clt_tensor **out, const clt_tensor *input, size_t count, const int64_t *shifts,
                    const int64_t *dims) {
    return CALL(CLT_OP_roll, clt_tensor_arg(input), clt_ints_arg(count, shifts),
                clt_ints_arg(dims ? count : 0, dims));
}

clt_status clt_repeat(clt_tensor **out, const clt_tensor *input, size_t count,
                      const int64_t *repeats) {
    return CALL(CLT_OP_repeat, clt_tensor_arg(input), clt_ints_arg(count, repeats));
}

clt_status clt_tiled(clt_tensor **out, const clt_tensor *input, size_t count,
                     const int64_t *repeats) {
    return CALL(CLT_OP_tile, clt_tensor_arg(input), clt_ints_arg(count, repeats));
}

clt_status clt_repeat_interleave(clt_tensor **out, const clt_tensor *input, int64_t repeats,
                                 const int64_t *dim) {
    return CALL(CLT_OP_repeat_interleave, clt_tensor_arg(input), clt_int_arg(repeats),
                dim ? clt_int_arg(*dim) : (clt_arg){CLT_ARG_ABSENT}, {0});
}

clt_status clt_tril(clt_tensor **out, const clt_tensor *input, int64_t diagonal) {
    return CALL(CLT_OP_tril, clt_tensor_arg(input), clt_int_arg(diagonal));
}

clt_status clt_triu(clt_tensor **out, const clt_tensor *input, int64_t diagonal) {
    return CALL(CLT_OP_triu, clt_tensor_arg(input), clt_int_arg(diagonal));
}

clt_status clt_gather(clt_tensor **out, const clt_tensor *input, int64_t dim,
                      const clt_tensor *index) {
    return CALL(CLT_OP_gather, clt_tensor_arg(input), clt_int_arg(dim), clt_tensor_arg(index));
}

clt_status clt_index_select(clt_tensor **out, const clt_tensor *input, int64_t dim,
                            const clt_tensor *index) {
    return CALL(CLT_OP_index_select, clt_tensor_arg(input), clt_int_arg(dim),
                clt_tensor_arg(index));
}

clt_status clt_nonzero(clt_tensor **out, const clt_tensor *input) {
    return CALL(CLT_OP_nonzero, clt_tensor_arg(input));
}
