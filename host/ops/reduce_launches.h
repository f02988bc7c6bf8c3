/* Runs a sum, an extreme or its position over any dims. Each launch reduces one run of neighbouring
 * dims, or a long run in parts. */
#ifndef CLT_OPS_REDUCE_LAUNCHES_H
#define CLT_OPS_REDUCE_LAUNCHES_H

#include "ops/outputs.h"
#include "plan/task.h"

typedef struct {
    clt_routine routine; /* SUM, EXTREME or BEST */
    clt_ranking ranking;
    unsigned dims;    /* a bit for each that is reduced */
    const int *order; /* of all the dims, innermost first; the outputs are dense in it */
    clt_dtype dtype;  /* that the input is cast to first */
    int64_t divisor;  /* of a sum, or 0 */
} clt_reduction;

/* The input is not empty. */
clt_status clt_reduce(const clt_reduction *reduction, const clt_view *input,
                      const clt_outputs *outputs);

#endif
