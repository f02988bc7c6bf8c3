/* Views, and the ops that copy elements as they are. */
#ifndef CLT_OPS_VIEW_VIEWS_H
#define CLT_OPS_VIEW_VIEWS_H

#include "ops/op.h"

/* A bound of a Python slice: negative counts from the end, and beyond the ends means the ends. */
static inline int64_t clt_slice_bound(int64_t bound, int64_t size) {
    return bound < 0 ? clt_larger(bound + size, 0) : clt_smaller(bound, size);
}

/* reshape.c */
extern const clt_op_logic clt_reshape_logic, clt_view_logic, clt_flatten_logic, clt_unflatten_logic,
    clt_contiguous_logic;
/* copy.c */
extern const clt_op_logic clt_cast_logic, clt_copy_logic, clt_fill_logic;

/* Changes the view to see its bytes as another dtype. It is in reinterpret.c. */
clt_status clt_reinterpret(clt_view *view, clt_dtype dtype);

/* Copies between views of any contexts, with broadcasting and casting. It is in transfer.c. */
clt_status clt_copy_anywhere(const clt_view *to, const clt_view *from);

#endif
