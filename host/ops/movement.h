/* The ops that move elements into a new tensor. Each takes its row's arguments (movement_rows.c).
 */
#ifndef CLT_OPS_MOVEMENT_H
#define CLT_OPS_MOVEMENT_H

#include "ops/outputs.h"
#include "ops/rows.h"

typedef enum {
    CLT_OP_cat,
    CLT_OP_stack,
    CLT_OP_pad,
    CLT_OP_gather,
    CLT_OP_index_select,
    CLT_OP_nonzero
} clt_movement_op;

clt_op_caller clt_call_join, clt_call_pad, clt_call_gather, clt_call_nonzero;

/* gather.c. Sets the message for an index tensor that holds a value outside lowest to limit - 1. */
clt_status clt_report_bad_index(const clt_view *index, const char *name, int64_t lowest,
                                int64_t limit);

#endif
