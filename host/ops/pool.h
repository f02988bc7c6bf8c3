/* The pools. Every parameter is spelled out: here a stride or dilation of 0 is an error. */
#ifndef CLT_OPS_POOL_H
#define CLT_OPS_POOL_H

#include "ops/op_table.h"
#include "ops/outputs.h"
#include "plan/pool_plan.h"

typedef struct {
    const clt_view *input;
    int pooled;
    clt_pool_dim windows[3];
    clt_view result; /* the outputs' shape, and the input's dtype */
} clt_pooling;

/* pool_rules.c: these check a call, and find its windows. */
clt_status clt_find_pooling(clt_pooling *call, const clt_view *input, int pooled,
                            const clt_pool_params *params);
clt_status clt_find_adaptive_pooling(clt_pooling *call, const clt_view *input,
                                     const int64_t sizes[2]);

/* max_pool.c. indices may be NULL. */
clt_status clt_max_pool(clt_tensor **out, clt_tensor **indices, const clt_pooling *call);

/* small_max.c. Sets *ran if its routine suits the call, whose outputs overlap nothing. */
clt_status clt_try_small_max(bool *ran, const clt_pooling *call, const clt_pool_geometry *pool,
                             const clt_view *values, const clt_view *indices);

/* window_pools.c */
clt_status clt_average_pool(clt_tensor **out, const clt_pooling *call,
                            const clt_pool_params *params);
clt_status clt_adaptive_max_pool(clt_tensor **out, clt_tensor **indices, const clt_pooling *call);

/* unpool.c */
clt_status clt_unpool(clt_tensor **out, const clt_pooling *call, const clt_view *gradients,
                      const clt_view *indices);

/* pool_rows.c. For a call of max-pool that has succeeded, this returns how many dims it pools, and
 * for any other op 0. */
int clt_read_max_pool_args(clt_pool_params *params, const clt_op *op, const clt_arg *args);

#endif
