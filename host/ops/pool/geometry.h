/* Finds the geometry of a pool (kernels/pool/geometry.h). */
#ifndef CLT_OPS_POOL_GEOMETRY_H
#define CLT_OPS_POOL_GEOMETRY_H

#include "core/view.h"
#include "kernels/pool/axes_gpu.h"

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

/* The most taps of one window that can lie inside the input. */
int64_t clt_taps_in_reach(const clt_pool_dim *dim);

bool clt_has_dense_rows(const clt_pool_geometry *pool);

/* The layout of a dense array with these sizes. Returns its number of elements. */
int64_t clt_pack_pool_layout(clt_pool_layout *layout, const int64_t *sizes);
bool clt_is_dense_pool_layout(const clt_pool_layout *layout, const int64_t *sizes);

/* Whether the positions of a dim's windows, padding included, are safe to compute in 32 bits. */
bool clt_fits_pool_axis(const clt_pool_dim *dim);
clt_pool_axis clt_make_pool_axis(const clt_pool_dim *dim);

static inline clt_radix clt_make_radix(int64_t size) {
    return (clt_radix){(clt_u32)size, clt_make_divider((clt_u32)size)};
}

#endif
