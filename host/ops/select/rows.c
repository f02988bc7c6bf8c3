/* The op table's rows for top-k and the sorts, and their typed functions. */
#include "ops/rows.h"
#include "ops/select/ops.h"

enum { TOPK, SORT, ARGSORT };

/* clang-format off */
#define SORT_PARAMS \
    PARAMS(INPUT, DIM_OR(-1), FLAG("descending", DEFAULT_FALSE), FLAG("stable", DEFAULT_FALSE))

static const clt_op_row rows[] = {
    [TOPK] = {
        OP("topk", "The k largest or smallest values along a dim, in order, and their positions", REDUCTION,
           PARAMS(INPUT, PARAM("k", COUNT, INT_KIND), DIM_OR(-1), FLAG("largest", DEFAULT_TRUE),
                  FLAG("sorted", DEFAULT_TRUE)), OUTS(2)),
        &clt_topk_logic},
    [SORT] = {
        OP("sort", "The values along a dim, in order, and their positions", REDUCTION, SORT_PARAMS, OUTS(2)),
        &clt_sort_logic},
    [ARGSORT] = {
        OP("argsort", "The positions that put the values along a dim in order", REDUCTION, SORT_PARAMS, OUTS(1)),
        &clt_argsort_logic},
};
/* clang-format on */

const clt_op_rows clt_select_rows = ROWS(rows);

clt_status clt_topk(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int64_t k,
                    int64_t dim, bool largest) {
    const clt_arg args[] = {clt_tensor_arg(input),
                            clt_int_arg(k),
                            clt_int_arg(dim),
                            clt_flag_arg(largest),
                            {CLT_ARG_ABSENT}};
    return clt_call_row(&rows[TOPK], out, indices, args);
}

clt_status clt_sort(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int64_t dim,
                    bool descending) {
    const clt_arg args[] = {
        clt_tensor_arg(input), clt_int_arg(dim), clt_flag_arg(descending), {CLT_ARG_ABSENT}};
    return clt_call_row(&rows[SORT], out, indices, args);
}

clt_status clt_argsort(clt_tensor **out, const clt_tensor *input, int64_t dim, bool descending) {
    const clt_arg args[] = {
        clt_tensor_arg(input), clt_int_arg(dim), clt_flag_arg(descending), {CLT_ARG_ABSENT}};
    return clt_call_row(&rows[ARGSORT], out, NULL, args);
}
