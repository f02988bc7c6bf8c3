/* The arithmetic that views and splits share. */
#ifndef CLT_OPS_VIEWS_H
#define CLT_OPS_VIEWS_H

#include "core/tensor.h"

/* A bound of a Python slice: negative counts from the end, and beyond the ends means the ends. */
static inline int64_t clt_slice_bound(int64_t bound, int64_t size) {
    return bound < 0 ? clt_larger(bound + size, 0) : clt_smaller(bound, size);
}

/* Keeps `length` positions from `start` along a dim. */
static inline void clt_view_narrow(clt_view *view, int dim, int64_t start, int64_t length) {
    view->offset += start * view->strides[dim];
    view->sizes[dim] = length;
}

/* dims has a bit for each. The view keeps its first position along them. */
static inline void clt_view_remove_dims(clt_view *view, unsigned dims) {
    int kept = 0;
    for (int dim = 0; dim < view->rank; dim++) {
        view->sizes[kept] = view->sizes[dim];
        view->strides[kept] = view->strides[dim];
        kept += !(dims >> dim & 1);
    }
    view->rank = kept;
}

/* Adds a dim of size 1. */
static inline void clt_view_add_dim(clt_view *view, int added) {
    for (int dim = view->rank++; dim > added; dim--) {
        view->sizes[dim] = view->sizes[dim - 1];
        view->strides[dim] = view->strides[dim - 1];
    }
    view->sizes[added] = 1;
    view->strides[added] =
        added + 1 < view->rank ? view->sizes[added + 1] * view->strides[added + 1] : 1;
}

#endif
