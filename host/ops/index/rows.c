/* The op table's rows for the ops that move elements, and their typed functions. */
#include "ops/rows.h"
#include "ops/index/index.h"

#include <stdlib.h>

/* clang-format off */
#define MOVEMENT(name, summary, logic, ...) \
    [CLT_OP_##name] = {OP(#name, summary, MOVEMENT, PARAMS(__VA_ARGS__), OUTS(1)), &logic, CLT_OP_##name}
#define TENSORS PARAM("tensors", OPERAND, CLT_ARG_LIST)

static const char *const other_pad_modes[] = {"reflect", "replicate", "circular", NULL};

static const clt_op_row rows[] = {
    MOVEMENT(cat, "The tensors, joined along a dim", clt_join_logic, TENSORS, DIM_OR(0)),
    MOVEMENT(stack, "The tensors, joined along a new dim", clt_join_logic, TENSORS, DIM_OR(0)),
    MOVEMENT(pad, "A constant added before and after each dim, starting with the last", clt_pad_logic,
             INPUT, PARAM("pad", PADDING, LIST_KIND),
             PARAM("mode", OPTION, CLT_ARG_TEXT, DEFAULT_TEXT("constant"), CHOICES("constant"),
                   .unsupported_choices = other_pad_modes),
             PARAM("value", FILL_VALUE, NUMBER_KIND, DEFAULT_NONE)),
    MOVEMENT(gather, "For each element of index, the input's at that position along a dim",
             clt_gather_logic, INPUT, DIM, PARAM("index", INDEX, TENSOR_KIND)),
    MOVEMENT(index_select, "The slices at the listed positions along a dim",
             clt_gather_logic, INPUT, DIM, PARAM("index", INDEX_LIST, TENSOR_KIND)),
    MOVEMENT(nonzero, "The coordinates of the elements that are not zero", clt_nonzero_logic, INPUT),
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
