/* Chooses the tile of a stage on a GPU. */
#ifndef CLT_OPS_POOL_STAGES_TILING_H
#define CLT_OPS_POOL_STAGES_TILING_H

#include "kernels/pool/stages/tiles_gpu.h"
#include "ops/pool/geometry.h"

/* What the kernel is specialised for; see kernels/pool/stages/stage_gpu_of.h. It has only bytes,
 * and so no padding. */
typedef struct {
    uint8_t dtype;
    uint8_t packet; /* its elements */
    bool sums;
    bool indexed;
    bool has_depth;
    bool has_lanes;
    bool two_passes;
    bool skewed;
} clt_stage_key;

/* Each has an entry for every dim from CLT_GROUP on. */
typedef struct {
    int64_t grid[CLT_POOL_RANK];
    int64_t box[CLT_POOL_RANK];
    int64_t between[CLT_POOL_RANK];
    int64_t tile[CLT_POOL_RANK];
} clt_stage_tiling;

/* Returns false if no tile fits that much local memory. A tile takes less where it can, if the
 * launch would otherwise have too few to fill a GPU. */
bool clt_choose_stage_tiling(clt_stage_tiling *tiling, const clt_pool_stage *stage,
                             const clt_stage_key *key, int64_t local_bytes);

#endif
