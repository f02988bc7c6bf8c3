/* Max-pool of the dtype CLT_TAG for a CPU: each work-item takes its share of the tiles, as a host
 * thread does. INDEXED is 0 or 1. */
#include "pool_tiles_of.h"

CLT_WORKER void NAMED(work)(global const CLT_T *input, global CLT_T *values, global long *indices,
                            clt_pool_geometry pool, clt_pool_tiling tiling, clt_share share) {
    CLT_FN(pool_tiles)(&pool, &tiling, share.first, share.end, input, values, indices, INDEXED,
                       share.scratch);
}

KERNEL KERNEL_NAME(global const CLT_T *input, global CLT_T *values, global long *indices,
                   clt_pool_geometry pool, clt_pool_tiling tiling, global uchar *scratch) {
    NAMED(work)(input, values, indices, pool, tiling, clt_own_share(tiling.count, scratch));
}
