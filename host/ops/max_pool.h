/* Max-pool over one, two or three dims. */
#ifndef CLT_OPS_MAX_POOL_H
#define CLT_OPS_MAX_POOL_H

#include <cltensor/ops.h>

/* Every parameter is spelled out: here a stride or dilation of 0 is an error. */
clt_status clt_max_pool(clt_tensor **out, clt_tensor **indices, const clt_tensor *input, int pooled,
                        const clt_pool_params *params);

#endif
