/* The op table's rows for the ops along dims, and their typed functions. */
#include "ops/reduce.h"
#include "ops/rows.h"

/* clang-format off */
#define KEEPDIM  OPTIONAL("keepdim", CLT_ARG_BOOL, "False")
#define ANY_DIMS INPUT, OPTIONAL("dim", INT_OR_INTS, "None"), KEEPDIM
#define ONE_DIM  INPUT, OPTIONAL("dim", INT, "None"), KEEPDIM
#define DTYPE    KEYWORD("dtype", CLT_ARG_DTYPE, "None")
#define REDUCTION(name, summary, outs, call, ...)                                                  \
    [CLT_OP_##name] = ROW(#name, summary, REDUCTION, outs, true, clt_call_##call, CLT_OP_##name, __VA_ARGS__)

static const clt_op_row rows[] = {
    REDUCTION(sum, "The sum over dims, or over all", 1, reduction, ANY_DIMS, DTYPE),
    REDUCTION(mean, "The mean over dims, or over all", 1, reduction, ANY_DIMS, DTYPE),
    REDUCTION(amax, "The largest value over dims; NaN wins", 1, reduction, ANY_DIMS),
    REDUCTION(amin, "The smallest value over dims; NaN wins", 1, reduction, ANY_DIMS),
    REDUCTION(any, "Whether any element over dims is non-zero", 1, reduction, ANY_DIMS),
    REDUCTION(all, "Whether every element over dims is non-zero", 1, reduction, ANY_DIMS),
    REDUCTION(argmax, "The position of the first largest value", 1, reduction, ONE_DIM),
    REDUCTION(argmin, "The position of the first smallest value", 1, reduction, ONE_DIM),
    REDUCTION(max, "The largest value; along a dim, its position too", 2, reduction, ONE_DIM),
    REDUCTION(min, "The smallest value; along a dim, its position too", 2, reduction, ONE_DIM),
    REDUCTION(topk, "The k largest or smallest values along a dim, in order, and their positions", 2, topk,
              INPUT, REQUIRED("k", INT), OPTIONAL("dim", INT, "-1"),
              OPTIONAL("largest", CLT_ARG_BOOL, "True"), OPTIONAL("sorted", CLT_ARG_BOOL, "True")),
    REDUCTION(softmax, "exp(input), scaled to add up to 1 along a dim", 1, softmax,
              INPUT, REQUIRED("dim", INT), OPTIONAL("dtype", CLT_ARG_DTYPE, "None")),
};
/* clang-format on */

const clt_op_rows clt_reduction_rows = ROWS(rows);

#define CALL(op, indices, ...)            \
    clt_call_row(&rows[op], out, indices, \
                 (const clt_arg[CLT_MAX_PARAMS]){clt_tensor_arg(input), __VA_ARGS__})

static clt_status reduce(clt_reduction_op op, clt_tensor **out, const clt_tensor *input,
                         const clt_dims *over) {
    CLT_TRY(clt_named(rows[op].op.name, clt_check_rank(over->count, over->dims, "dims")));
    const clt_arg dims = over->count == 0   ? (clt_arg){0}
                         : over->count == 1 ? clt_int_arg(over->dims[0])
                                            : clt_ints_arg((size_t)over->count, over->dims);
    return CALL(op, NULL, dims, clt_flag_arg(over->keepdim));
}

#define OVER_DIMS(name)                                                               \
    clt_status clt_##name(clt_tensor **out, const clt_tensor *input, clt_dims over) { \
        return reduce(CLT_OP_##name, out, input, &over);                              \
    }
/* clt_sum, clt_mean, clt_amax, clt_amin, clt_any, clt_all, clt_argmax and clt_argmin */
OVER_DIMS(sum)
OVER_DIMS(mean)
OVER_DIMS(amax)
OVER_DIMS(amin)
OVER_DIMS(any)
OVER_DIMS(all)
OVER_DIMS(argmax)
OVER_DIMS(argmin)

clt_status clt_max(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int64_t dim,
                   bool keepdim) {
    return CALL(CLT_OP_max, indices, clt_int_arg(dim), clt_flag_arg(keepdim));
}

clt_status clt_min(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int64_t dim,
                   bool keepdim) {
    return CALL(CLT_OP_min, indices, clt_int_arg(dim), clt_flag_arg(keepdim));
}

clt_status clt_topk(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int64_t k,
                    int64_t dim, bool largest) {
    return CALL(CLT_OP_topk, indices, clt_int_arg(k), clt_int_arg(dim), clt_flag_arg(largest));
}

clt_status clt_softmax(clt_tensor **out, const clt_tensor *input, int64_t dim) {
    return CALL(CLT_OP_softmax, NULL, clt_int_arg(dim));
}
