/* The rows of the op table, and calls by way of them. */
#ifndef CLT_OPS_OP_TABLE_H
#define CLT_OPS_OP_TABLE_H

#include <cltensor/op_table.h>
#include <cltensor/ops.h>

/* The args are of the kinds that the row's params accept. For a split, results is empty on entry.
 * For the rest it has a count of 1, and an item for each result: an out, or NULL. */
typedef clt_status clt_op_caller(clt_tensor_list *results, const clt_arg *args, int which);

typedef struct {
    clt_op op;
    bool computes; /* it can run a kernel, and so is checked in check mode */
    clt_op_caller *call;
    int which; /* tells apart the ops that share a caller */
} clt_op_row;

typedef struct {
    const clt_op_row *rows;
    size_t count;
} clt_op_rows;

extern const clt_op_rows clt_elementwise_rows, clt_fused_rows, clt_reduction_rows, clt_pool_rows,
    clt_movement_rows, clt_view_rows;

/* call.c */

/* For an op's typed function. out and indices work as in ops.h, and indices may be NULL. */
clt_status clt_call_row(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                        const clt_arg *args);
/* clt_call, with the results in place of the NULLs among its CLT_MAX_OUTS outs. */
clt_status clt_call_into(clt_tensor **outs, const clt_op *op, const clt_arg *args);

/* args.c */
clt_status clt_check_arg_kind(const clt_param *param, clt_arg_kind kind);
clt_status clt_check_arg(const clt_param *param, const clt_arg *arg);
/* Refuses an item of a list that is neither a tensor nor a number. */
clt_status clt_check_item(const clt_arg *item, const char *list, size_t number);
/* Looks inside lists too. NULL if there is none. */
const clt_tensor *clt_first_tensor(const clt_arg *args, size_t count);

#endif
