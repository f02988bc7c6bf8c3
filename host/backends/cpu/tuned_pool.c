/* Max-pool's tiles, for one instruction set. */
#include "backends/cpu/loops.h"
#include "kernels/pool_boxes.h"

#include <stdlib.h>

#define CLT_TEMPLATE "kernels/pool_tiles_of.h"
#include "backends/cpu/pool_dtypes.h"

typedef void typed_pool(const clt_pool_job *job, int64_t first, int64_t end, clt_u8 *scratch);

#define TYPED_POOL(name, tag, indexed)                                                             \
    static void name(const clt_pool_job *job, int64_t first, int64_t end, clt_u8 *scratch) {       \
        const clt_pool_plan *plan = job->plan;                                                     \
        clt_pool_tiles_##tag(&plan->geometry, &job->tiling, first, end, plan->input, plan->values, \
                             plan->indices, indexed, scratch);                                     \
    }
#define TYPED_POOLS(tag) TYPED_POOL(values_##tag, tag, false) TYPED_POOL(indexed_##tag, tag, true)
CLT_POOL_TAGS(TYPED_POOLS)

#define TABLE_ROW(tag) [CLT_TAG_##tag] = {values_##tag, indexed_##tag},
static typed_pool *const pools[CLT_DTYPE_COUNT][2] = {CLT_POOL_TAGS(TABLE_ROW)};

void CLT_FOR_ISA(clt_pool_tiles)(void *argument, int64_t first, int64_t end) {
    clt_pool_job *job = argument;
    const bool indexed = job->plan->indices != NULL;
    const int element_bytes =
        clt_pool_scratch_per_element(clt_item_size(job->plan->dtype), indexed);
    clt_u8 *scratch = aligned_alloc(CLT_CACHE_LINE, (size_t)(job->tiling.capacity * element_bytes));
    if (scratch)
        pools[job->plan->dtype][indexed](job, first, end, scratch);
    else
        job->out_of_memory = true;
    free(scratch);
}
