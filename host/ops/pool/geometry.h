/* Finds the geometry of a pool (kernels/pool/geometry.h). */
#ifndef CLT_OPS_POOL_GEOMETRY_H
#define CLT_OPS_POOL_GEOMETRY_H

#include "core/view.h"
#include "kernels/pool/geometry.h"

static inline clt_pool_dim clt_unpooled_dim(int64_t size) {
    return (clt_pool_dim){size, size, .taps = 1, .stride = 1, .dilation = 1};
}

/* windows describes the last `pooled` dims of the views. values has elements; indices may be NULL.
 */
void clt_find_pool_geometry(clt_pool_geometry *geometry, const clt_pool_dim *windows, int pooled,
                            const clt_view *input, const clt_view *values, const clt_view *indices);

/* The dims, innermost first, with channels last if the input's are interleaved. Returns whether the
 * input's rows are dense, lanes included. */
bool clt_pool_order(int *order, const clt_view *input, int pooled);

/* Elements from the first to the last of the input, or of an output. */
int64_t clt_pool_span(const clt_pool_geometry *geometry, const clt_pool_layout *layout);

/* About how many taps one output reads. */
int64_t clt_pool_taps(const clt_pool_geometry *geometry);

#endif
