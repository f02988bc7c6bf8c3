/* Max-pool of the dtype CLT_TAG for any geometry: a work-item scans a window at a time. */
#include "pool_window_of.h"

KERNEL KERNEL_NAME(global const CLT_T *input, global CLT_T *values, global long *indices,
                   clt_pool_geometry pool) {
#if CLT_CPU_SHAPED
    const clt_share share = clt_own_share(pool.count, 0);
    for (long number = share.first; number < share.end; number++)
#else
    for (long number = get_global_id(0); number < pool.count; number += get_global_size(0))
#endif
        CLT_FN(pool_window)(&pool, number, input, values, indices);
}
