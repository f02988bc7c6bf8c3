/* A row of the op table, and the functions that unpack clt_args for each op. */
#ifndef CLT_OPS_OP_TABLE_H
#define CLT_OPS_OP_TABLE_H

#include <cltensor/op_table.h>
#include <cltensor/ops.h>

/* The args are of the kinds that the row's params accept. For a split, results is empty on entry.
 * For the rest it has CLT_MAX_OUTS items, each an out or NULL, and a count of 1. */
typedef clt_status clt_op_caller(clt_tensor_list *results, const clt_arg *args, int which);

typedef struct {
    clt_op op;
    clt_op_caller *call;
    int which; /* tells apart the ops that share a caller */
} clt_op_row;

/* Whether the op can run a kernel, and so is checked in check mode. */
bool clt_op_computes(const clt_op *op);

/* For a call of a pool that has succeeded. Returns how many dims it pools. */
int clt_read_pool_args(clt_pool_params *params, const clt_op *op, const clt_arg *args);

#endif
