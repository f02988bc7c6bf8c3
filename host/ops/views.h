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

#endif
