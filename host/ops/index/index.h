/* The ops that move elements, or their positions, into a new tensor. */
#ifndef CLT_OPS_INDEX_INDEX_H
#define CLT_OPS_INDEX_INDEX_H

#include "ops/op.h"

typedef enum {
    CLT_OP_cat,
    CLT_OP_stack,
    CLT_OP_pad,
    CLT_OP_gather,
    CLT_OP_index_select,
    CLT_OP_nonzero
} clt_index_op;

extern const clt_op_logic clt_join_logic, clt_pad_logic, clt_gather_logic, clt_nonzero_logic;

#endif
