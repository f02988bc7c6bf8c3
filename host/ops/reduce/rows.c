/* The op table's rows for the reductions, and their typed functions. */
#include "ops/rows.h"
#include "ops/reduce/ops.h"

/* clang-format off */
#define KEEPDIM  FLAG("keepdim", DEFAULT_FALSE)
#define ANY_DIMS INPUT, PARAM("dim", DIM, INT_KIND | LIST_KIND, DEFAULT_NONE), KEEPDIM
#define ONE_DIM  INPUT, PARAM("dim", DIM, INT_KIND, DEFAULT_NONE), KEEPDIM
#define DTYPE    PARAM("dtype", OPTION, CLT_ARG_DTYPE, DEFAULT_NONE, KEYWORD_ONLY)
#define REDUCTION(name, summary, outs, ...)                                      \
    [CLT_OP_##name] = {OP(#name, summary, REDUCTION, PARAMS(__VA_ARGS__), OUTS(outs)), \
                       &clt_reduction_logic, CLT_OP_##name}

static const clt_op_row rows[] = {
    REDUCTION(sum, "The sum over dims, or over all", 1, ANY_DIMS, DTYPE),
    REDUCTION(mean, "The mean over dims, or over all", 1, ANY_DIMS, DTYPE),
    REDUCTION(amax, "The largest value over dims; NaN wins", 1, ANY_DIMS),
    REDUCTION(amin, "The smallest value over dims; NaN wins", 1, ANY_DIMS),
    REDUCTION(any, "Whether any element over dims is non-zero", 1, ANY_DIMS),
    REDUCTION(all, "Whether every element over dims is non-zero", 1, ANY_DIMS),
    REDUCTION(argmax, "The position of the first largest value", 1, ONE_DIM),
    REDUCTION(argmin, "The position of the first smallest value", 1, ONE_DIM),
    REDUCTION(max, "The largest value; along a dim, its position too", 2, ONE_DIM),
    REDUCTION(min, "The smallest value; along a dim, its position too", 2, ONE_DIM),
};
/* clang-format on */

const clt_op_rows clt_reduction_rows = ROWS(rows);

enum { MOST_PARAMS = 5 };

#define CALL(op, indices, ...)            \
    clt_call_row(&rows[op], out, indices, \
                 (const clt_arg[MOST_PARAMS]){clt_tensor_arg(input), __VA_ARGS__})

static clt_status reduce(clt_reduction_op op, clt_tensor **out, const clt_tensor *input,
                         const clt_dims *over) {
    CLT_TRY(clt_named(rows[op].op.name, clt_check_rank(over->count, over->dims, "dims")));
    const clt_arg dims = over->count == 0   ? (clt_arg){0}
                         : over->count == 1 ? clt_int_arg(over->dims[0])
                                            : clt_ints_arg((size_t)over->count, over->dims);
    return CALL(op, NULL, dims, clt_flag_arg(over->keepdim));
}

clt_status clt_sum(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_sum, out, input, &over);
}

clt_status clt_mean(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_mean, out, input, &over);
}

clt_status clt_amax(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_amax, out, input, &over);
}

clt_status clt_amin(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_amin, out, input, &over);
}

clt_status clt_any(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_any, out, input, &over);
}

clt_status clt_all(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_all, out, input, &over);
}

clt_status clt_argmax(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_argmax, out, input, &over);
}

clt_status clt_argmin(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_argmin, out, input, &over);
}

clt_status clt_max(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int64_t dim,
                   bool keepdim) {
    return CALL(CLT_OP_max, indices, clt_int_arg(dim), clt_flag_arg(keepdim));
}

clt_status clt_min(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int64_t dim,
                   bool keepdim) {
    return CALL(CLT_OP_min, indices, clt_int_arg(dim), clt_flag_arg(keepdim));
}
