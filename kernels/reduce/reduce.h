/* What the reductions share. */
#ifndef CLT_REDUCE_REDUCE_H
#define CLT_REDUCE_REDUCE_H

#include "kernels/lines/lines.h"

#define CLT_DOMAIN_SUMMED(X, context) CLT_DOMAIN_BITS(X, context) CLT_DOMAIN_REAL(X, context)

/* Only a sum of floats depends on its order, so only that needs the fixed lanes of lines.h. */
#define CLT_SUM_LANES_f32 CLT_LANES
#define CLT_SUM_LANES_f64 CLT_LANES
#define CLT_SUM_LANES_i32 1
#define CLT_SUM_LANES_i64 1

/* `indices` and `index` are null in a launch that has no use for them. */
typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL clt_i64 *indices;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const clt_i64 *index; /* of each input element, if an earlier launch chose those */
} clt_reduce_operands;

#endif
