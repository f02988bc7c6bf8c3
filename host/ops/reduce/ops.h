/* The ops that reduce dims. */
#ifndef CLT_OPS_REDUCE_OPS_H
#define CLT_OPS_REDUCE_OPS_H

#include "ops/op.h"

typedef enum {
    CLT_OP_sum,
    CLT_OP_mean,
    CLT_OP_amax,
    CLT_OP_amin,
    CLT_OP_any,
    CLT_OP_all,
    CLT_OP_argmax,
    CLT_OP_argmin,
    CLT_OP_max,
    CLT_OP_min
} clt_reduction_op;

/* In rules.c. */
extern const clt_op_logic clt_reduction_logic;

#endif
