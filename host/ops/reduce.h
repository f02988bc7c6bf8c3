/* The ops along dims. Each takes its row's arguments (reduction_rows.c). */
#ifndef CLT_OPS_REDUCE_H
#define CLT_OPS_REDUCE_H

#include "ops/op_table.h"
#include "ops/outputs.h"
#include "plan/lines.h"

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
    CLT_OP_min,
    CLT_OP_topk,
    CLT_OP_softmax
} clt_reduction_op;

clt_op_caller clt_call_reduction, clt_call_topk, clt_call_softmax;

/* What one launch reads: the input, a copy of it, or the results of the launch before. */
typedef struct {
    clt_view values;
    clt_tensor *owner;   /* of the values, or NULL */
    clt_tensor *indices; /* laid out as the values are, or NULL */
    const int *order;    /* the input's dims, innermost first */
} clt_stage;

/* stage.c */
void clt_open_stage(clt_stage *stage, const clt_view *input, const int *order);
/* Returns status. */
clt_status clt_close_stage(const clt_stage *stage, clt_status status);

/* clt_find_lines, after a dense copy if it needs one. */
clt_status clt_stage_lines(clt_lines *lines, clt_stage *stage, unsigned dims);

/* Allocates the stage after this one: values of this dtype, and indices if they are asked for, with
 * `length` in place of the lengths of those dims. Close it whether or not this succeeds. */
clt_status clt_open_next_stage(clt_stage *next, const clt_stage *stage, unsigned dims,
                               int64_t length, clt_dtype dtype, bool has_indices);

/* Closes the stage, and puts the next in its place. */
void clt_replace_stage(clt_stage *stage, const clt_stage *next);

static inline const clt_view *clt_stage_indices(const clt_stage *stage) {
    return stage->indices ? &stage->indices->view : NULL;
}

#endif
