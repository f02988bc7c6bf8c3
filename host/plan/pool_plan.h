/* A max-pool, as the backends take it. */
#ifndef CLT_PLAN_POOL_PLAN_H
#define CLT_PLAN_POOL_PLAN_H

#include "core/view.h"
#include "kernels/pool.h"

typedef struct clt_pool_plan {
    clt_pool_geometry geometry;
    clt_dtype dtype;
    void *input;
    void *values;
    void *indices; /* NULL if none are wanted */
} clt_pool_plan;

static inline clt_pool_dim clt_unpooled(int64_t size) {
    return (clt_pool_dim){size, size, .taps = 1, .stride = 1, .dilation = 1};
}

/* windows describes the last `pooled` dims of the views. values has elements; indices may be NULL.
 */
void clt_make_pool_plan(clt_pool_plan *plan, const clt_pool_dim *windows, int pooled,
                        const clt_view *input, const clt_view *values, const clt_view *indices);

/* The dims, innermost first, with channels last if the input's are interleaved. Returns whether the
 * input's rows are dense, lanes included. */
bool clt_pool_order(int *order, const clt_view *input, int pooled);

/* Elements from the first to the last of the input, or of an output. */
int64_t clt_pool_span(const clt_pool_geometry *geometry, const clt_pool_layout *layout);

/* About how many taps one output reads. */
int64_t clt_pool_taps(const clt_pool_geometry *geometry);

/* Cuts the outputs into tiles for a CPU. Returns false if scanning each window is better: when a
 * window does not fit the scratch memory, or windows skip most of the input. */
bool clt_plan_pool_tiles(clt_pool_tiling *tiling, const clt_pool_plan *plan);

#endif
