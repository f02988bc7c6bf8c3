/* Max-pool of the dtype CLT_TAG for a CPU: each work-item takes its share of the tiles, as a host
 * thread does. INDEXED is 0 or 1. */
#include "pool_tiles_of.h"

KERNEL KERNEL_NAME(global const CLT_T *input, global CLT_T *values, global long *indices,
                   clt_pool_geometry pool, clt_pool_tiling tiling, global uchar *scratch) {
    const long first = clt_first_of_share(tiling.count, get_global_id(0), get_global_size(0));
    const long end = clt_first_of_share(tiling.count, get_global_id(0) + 1, get_global_size(0));
    CLT_FN(pool_tiles)(&pool, &tiling, first, end, input, values, indices, INDEXED,
                       scratch + get_global_id(0) * CLT_POOL_SCRATCH_BYTES);
}
