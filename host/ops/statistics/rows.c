/* The op table's rows for the statistics, and their typed functions. */
#include "ops/rows.h"
#include "ops/statistics/ops.h"

/* clang-format off */
#define KEEPDIM  FLAG("keepdim", DEFAULT_FALSE)
#define ANY_DIMS PARAM("dim", DIM, INT_KIND | LIST_KIND, DEFAULT_NONE)
#define DTYPE    PARAM("dtype", OPTION, CLT_ARG_DTYPE, DEFAULT_NONE, KEYWORD_ONLY)
#define SPREAD_PARAMS                                                        \
    PARAM("dim", DIM, INT_KIND | LIST_KIND | CLT_ARG_BOOL, DEFAULT_NONE),    \
    FLAG("unbiased", DEFAULT_NONE), KEEPDIM,                                 \
    PARAM("correction", CORRECTION, NUMBER_KIND, DEFAULT_NONE, KEYWORD_ONLY)
#define STATISTIC(name, logic, summary, ...)                                                \
    [CLT_OP_##name] = {OP(#name, summary, REDUCTION, PARAMS(INPUT, __VA_ARGS__), OUTS(1)), \
                       &clt_##logic##_logic, CLT_OP_##name}

static const clt_op_row rows[] = {
    STATISTIC(var, variance, "The variance over dims, or over all", SPREAD_PARAMS),
    STATISTIC(std, variance, "The standard deviation over dims, or over all", SPREAD_PARAMS),
    STATISTIC(norm, vector_norm, "The p-norm over dims, or over all",
              PARAM("p", NORM_ORDER, NUMBER_KIND | CLT_ARG_TEXT, DEFAULT_TEXT("fro"), CHOICES("fro"),
                    .unsupported_choices = (const char *const[]){"nuc", NULL}),
              ANY_DIMS, KEEPDIM, DTYPE),
    STATISTIC(vector_norm, vector_norm, "The norm of an order over dims, or over all",
              PARAM("ord", NORM_ORDER, NUMBER_KIND, DEFAULT_WHOLE_NUMBER(2)), ANY_DIMS, KEEPDIM, DTYPE),
    STATISTIC(logsumexp, logsumexp, "log(sum(exp(input))) over dims, with no overflow",
              PARAM("dim", DIM, INT_KIND | LIST_KIND), KEEPDIM),
    STATISTIC(prod, prod, "The product over dims, or over all", ANY_DIMS, KEEPDIM, DTYPE),
    STATISTIC(count_nonzero, count_nonzero, "How many elements over dims are not zero", ANY_DIMS),
    STATISTIC(cumsum, cumsum, "The running sum along a dim", DIM, DTYPE),
};
/* clang-format on */

const clt_op_rows clt_statistic_rows = ROWS(rows);

enum { MOST_PARAMS = 5 };

#define CALL(op, ...)                  \
    clt_call_row(&rows[op], out, NULL, \
                 (const clt_arg[MOST_PARAMS]){clt_tensor_arg(input), __VA_ARGS__})

static clt_status check_dims(clt_statistic_op op, const clt_dims *over) {
    return clt_named(rows[op].op.name, clt_check_rank(over->count, over->dims, "dims"));
}

static clt_arg dims_arg(const clt_dims *over) {
    return clt_ints_arg((size_t)over->count, over->dims);
}

static clt_status reduce(clt_statistic_op op, clt_tensor **out, const clt_tensor *input,
                         const clt_dims *over) {
    CLT_TRY(check_dims(op, over));
    return CALL(op, dims_arg(over), clt_flag_arg(over->keepdim));
}

static clt_status find_spread(clt_statistic_op op, clt_tensor **out, const clt_tensor *input,
                              const clt_dims *over, double correction) {
    CLT_TRY(check_dims(op, over));
    return CALL(op, dims_arg(over), {CLT_ARG_ABSENT}, clt_flag_arg(over->keepdim),
                clt_scalar_arg(clt_float(correction)));
}

clt_status clt_var(clt_tensor **out, const clt_tensor *input, clt_dims over, double correction) {
    return find_spread(CLT_OP_var, out, input, &over, correction);
}

clt_status clt_std(clt_tensor **out, const clt_tensor *input, clt_dims over, double correction) {
    return find_spread(CLT_OP_std, out, input, &over, correction);
}

clt_status clt_vector_norm(clt_tensor **out, const clt_tensor *input, double p, clt_dims over) {
    CLT_TRY(check_dims(CLT_OP_vector_norm, &over));
    return CALL(CLT_OP_vector_norm, clt_scalar_arg(clt_float(p)), dims_arg(&over),
                clt_flag_arg(over.keepdim));
}

clt_status clt_logsumexp(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_logsumexp, out, input, &over);
}

clt_status clt_prod(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    return reduce(CLT_OP_prod, out, input, &over);
}

clt_status clt_count_nonzero(clt_tensor **out, const clt_tensor *input, clt_dims over) {
    if (over.keepdim)
        return clt_named("count_nonzero", clt_fail(CLT_BAD_ARGUMENT, "keepdim must be false"));
    return reduce(CLT_OP_count_nonzero, out, input, &over);
}

clt_status clt_cumsum(clt_tensor **out, const clt_tensor *input, int64_t dim) {
    return CALL(CLT_OP_cumsum, clt_int_arg(dim));
}
