/* The op table's rows for the ops that move elements, and their typed functions. */
#include "ops/movement.h"

#include <stdlib.h>

/* clang-format off */
#define MOVEMENT(name, summary, call, ...)                                                         \
    [CLT_OP_##name] = ROW(#name, summary, MOVEMENT, 1, true, clt_call_##call, CLT_OP_##name, __VA_ARGS__)

static const clt_op_row rows[] = {
    MOVEMENT(cat, "The tensors, joined along a dim", join, REQUIRED("tensors", CLT_ARG_LIST), DIM),
    MOVEMENT(stack, "The tensors, joined along a new dim", join, REQUIRED("tensors", CLT_ARG_LIST), DIM),
    MOVEMENT(pad, "A constant added before and after each dim, starting with the last", pad,
             INPUT, REQUIRED("pad", INTS), CHOICE("mode", "'constant'", false, "constant"),
             OPTIONAL("value", CLT_ARG_SCALAR, "None")),
    MOVEMENT(gather, "For each element of index, the input's at that position along a dim", gather,
             INPUT, REQUIRED("dim", INT), TENSOR("index")),
    MOVEMENT(index_select, "The slices at the listed positions along a dim", gather,
             INPUT, REQUIRED("dim", INT), TENSOR("index")),
    MOVEMENT(nonzero, "The coordinates of the elements that are not zero", nonzero, INPUT),
};
/* clang-format on */

const clt_op_rows clt_movement_rows = ROWS(rows);

#define CALL(op, ...) \
    clt_call_row(&rows[op], out, NULL, (const clt_arg[CLT_MAX_PARAMS]){__VA_ARGS__})

static clt_status join(clt_movement_op op, clt_tensor **out, size_t count,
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
