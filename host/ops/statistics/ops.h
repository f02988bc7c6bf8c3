/* The statistics along dims, and the running sum. */
#ifndef CLT_OPS_STATISTICS_OPS_H
#define CLT_OPS_STATISTICS_OPS_H

#include "ops/op.h"

typedef enum {
    CLT_OP_var,
    CLT_OP_std,
    CLT_OP_norm,
    CLT_OP_vector_norm,
    CLT_OP_logsumexp,
    CLT_OP_prod,
    CLT_OP_count_nonzero,
    CLT_OP_cumsum
} clt_statistic_op;

extern const clt_op_logic clt_variance_logic, clt_vector_norm_logic, clt_logsumexp_logic,
    clt_prod_logic, clt_count_nonzero_logic, clt_cumsum_logic;

#endif
