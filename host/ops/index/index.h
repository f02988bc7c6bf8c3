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
    CLT_OP_nonzero,
    CLT_OP_flip,
    CLT_OP_roll,
    CLT_OP_repeat,
    CLT_OP_tile,
    CLT_OP_repeat_interleave,
    CLT_OP_tril,
    CLT_OP_triu,
    CLT_OP_tril_,
    CLT_OP_triu_
} clt_index_op;

extern const clt_op_logic clt_join_logic, clt_pad_logic, clt_gather_logic, clt_nonzero_logic,
    clt_flip_logic, clt_roll_logic, clt_repeat_logic, clt_interleave_logic, clt_triangle_logic;

/* nonzero.c. The op's result, as a new tensor. The caller releases it, even after a failure. */
clt_status clt_find_nonzero(clt_tensor **coordinates, const clt_view *input);

/* index.c */

/* For an op that changes some of its first argument's elements: the result is that argument if the
 * op works in place, and otherwise a row-major tensor like it. */
clt_status clt_infer_changed_input(clt_op_call *call);

clt_status clt_check_index_dtype(const clt_view *index, const char *name);

/* Makes one dim of `count` dims, or adds one of size 1 if that is 0. Returns false, and changes
 * nothing, if their elements are not evenly spaced. */
bool clt_merge_dims(clt_view *view, int first, int count);

/* Makes *view a list of its elements. If that takes a copy, the copy replaces *owner. */
clt_status clt_flatten_view(clt_view *view, clt_tensor **owner);

/* The view, broadcast to the other's shape. */
clt_view clt_expanded_to(const clt_view *view, const clt_view *shape);

/* The view, with a dim of size 1 if it has none. */
clt_view clt_with_a_dim(const clt_view *view);

#endif
