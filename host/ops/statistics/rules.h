/* What the statistics share as they infer and write their results. */
#ifndef CLT_OPS_STATISTICS_RULES_H
#define CLT_OPS_STATISTICS_RULES_H

#include "ops/op.h"
#include "ops/reduce/reduce.h"

typedef struct {
    clt_reduction sum; /* over the op's dims, in the result's dtype */
    int64_t count;     /* of the elements behind each result */
    double parameter;  /* the op's own: a correction, or a p */
} clt_statistic;

/* Describes the result, and leaves a clt_statistic as the call's notes. A `dim` that lists no dims
 * means all of them. */
clt_status clt_infer_statistic(clt_op_call *call, const clt_arg *dim, bool keepdim,
                               clt_dtype dtype);

clt_status clt_check_float_input(const clt_view *input);

/* The dtype of a product or of a running sum: the argument, or the out's, or else that of a sum. */
clt_status clt_choose_accumulated_dtype(clt_dtype *result, const clt_op_call *call,
                                        const clt_arg *dtype);

/* A dense view as a list, so that results with and without their reduced dims have one shape. */
static inline clt_view clt_flattened(const clt_view *dense) {
    return clt_flat_range(dense, 0, clt_view_count(dense));
}

static inline double clt_number_of_arg(const clt_arg *arg) {
    return clt_value_of(arg->scalar, CLT_FLOAT64).f64;
}

#endif
