/* Runs a sum, an extreme or its position over any dims. Each launch reduces one run of neighbouring
 * dims, or a long run in parts. */
#ifndef CLT_OPS_REDUCE_REDUCE_H
#define CLT_OPS_REDUCE_REDUCE_H

#include "dispatch/launch.h"
#include "ops/reduce/batches.h"
#include "ops/reduce/order.h"

typedef enum { CLT_REDUCE_SUM, CLT_REDUCE_EXTREME, CLT_REDUCE_POSITION } clt_reduction_kind;

typedef struct {
    clt_reduction_kind kind;
    clt_ranking ranking;     /* for an extreme or its position */
    unsigned dims;           /* a bit for each that is reduced */
    clt_dtype dtype;         /* that the input is cast to first */
    int64_t divisor;         /* of a sum, or 0 */
    int order[CLT_MAX_RANK]; /* of all the dims, innermost first; the outputs are dense in it */
    /* If not NULL, these stand in for the sum's kernel, on the input and on partial results. */
    const clt_kernel *first_kernel, *later_kernel;
} clt_reduction;

/* The innermost run of those of `dims` that are longer than 1. A kept dim ends a run. In a float
 * sum it does so even at size 1, so that a channel has the same bits alone as beside others. */
unsigned clt_innermost_run(const clt_reduction *reduction, const clt_view *view, unsigned dims);

/* Sets the order of a reduction whose other fields are set. Gives its result the input's shape,
 * with size 1 along the reduced dims, and dense strides. */
void clt_lay_out_reduction(clt_reduction *reduction, clt_view *result, const clt_view *input);

/* The input is not empty. */
clt_status clt_reduce(const clt_reduction *reduction, const clt_view *input,
                      const clt_reduced *outputs);

/* Both steps, for a sum or an extreme, into a new tensor of the reduction's dtype. */
clt_status clt_reduce_to_new(clt_tensor **result, clt_reduction *reduction, const clt_view *input);

#endif
