/* The pools. */
#ifndef CLT_OPS_POOL_POOL_H
#define CLT_OPS_POOL_POOL_H

#include "ops/op.h"
#include "ops/pool/geometry.h"

/* A call's windows. Every pool keeps this as its notes. */
typedef struct {
    const clt_view *input;
    int pooled; /* how many of the input's last dims */
    clt_pool_dim windows[3];
    clt_view result; /* the outputs' shape, and the input's dtype */
} clt_pooling;

extern const clt_op_logic clt_max_pool_logic, clt_max_pool_backward_logic, clt_average_pool_logic,
    clt_adaptive_average_pool_logic, clt_adaptive_max_pool_logic;

/* rules.c */

/* Checks a pool's input and the parameters that have the roles of windows, and finds the windows.
 */
clt_status clt_find_pooling(clt_pooling *pooling, const clt_op_call *call, const clt_view *input,
                            bool ceil_mode);
clt_status clt_find_adaptive_pooling(clt_pooling *pooling, const clt_op_call *call);
/* Adds the indices as a second result if they are wanted, and refuses an out for them if not. */
clt_status clt_infer_wanted_indices(clt_op_call *call, bool are_wanted);

/* max_pool.c */

/* The outputs overlap nothing. indices may be NULL. */
clt_status clt_run_max_pool(const clt_pooling *pooling, const clt_view *values,
                            const clt_view *indices);
/* For a call that has succeeded, returns whether it is of max-pool, and gives its
 * windows. */
bool clt_find_max_pool_windows(clt_pool_dim windows[3], const clt_op *op, const clt_arg *args);

#endif
