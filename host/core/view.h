/* A view is a value: storage, dtype, shape and strides. A tensor is a handle that owns one. */
#ifndef CLT_CORE_VIEW_H
#define CLT_CORE_VIEW_H

#include "base/error.h"
#include "core/dtype.h"
#include "core/storage.h"

typedef struct {
    clt_storage *storage;
    clt_dtype dtype;
    int rank;
    int64_t offset;
    int64_t sizes[CLT_MAX_RANK];
    int64_t strides[CLT_MAX_RANK]; /* never negative */
} clt_view;

static inline int64_t clt_view_count(const clt_view *view) {
    int64_t count = 1;
    for (int dim = 0; dim < view->rank; dim++)
        count *= view->sizes[dim];
    return count;
}

/* Unlike a count, this is safe for sizes that have not been checked. */
static inline bool clt_view_is_empty(const clt_view *view) {
    bool is_empty = false;
    for (int dim = 0; dim < view->rank; dim++)
        is_empty |= view->sizes[dim] == 0;
    return is_empty;
}

static inline size_t clt_view_bytes(const clt_view *view) {
    return (size_t)clt_view_count(view) * (size_t)clt_item_size(view->dtype);
}

static inline size_t clt_view_byte_offset(const clt_view *view) {
    return (size_t)view->offset * (size_t)clt_item_size(view->dtype);
}

/* Of the first element of a view in the host's memory. */
static inline void *clt_host_address(const clt_view *view) {
    return (char *)view->storage->memory + clt_view_byte_offset(view);
}

static inline clt_text clt_view_shape(const clt_view *view) {
    return clt_shape_text(view->rank, view->sizes);
}

/* The stride of the view's dim that broadcasts to dim `dim` of a result, or 0 if it repeats. */
static inline int64_t clt_broadcast_stride(const clt_view *view, int dim, int result_rank) {
    const int own = dim - (result_rank - view->rank);
    return own < 0 || view->sizes[own] == 1 ? 0 : view->strides[own];
}

/* The coordinates of element number `number`, in row-major order. */
static inline void clt_unravel(int64_t *position, int64_t number, const clt_view *view) {
    for (int dim = view->rank - 1; dim >= 0; dim--) {
        const int64_t size = clt_larger(view->sizes[dim], 1);
        position[dim] = number % size;
        number /= size;
    }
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

/* The view with one position at most along each dim that has a stride of 0. */
static inline clt_view clt_view_without_repeats(const clt_view *view) {
    clt_view distinct = *view;
    for (int dim = 0; dim < view->rank; dim++) {
        if (view->strides[dim] == 0 && view->sizes[dim] > 1)
            distinct.sizes[dim] = 1;
    }
    return distinct;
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

/* Elements from the first to the last, gaps included; 0 for an empty view. */
int64_t clt_view_span(const clt_view *view);

bool clt_same_shape(const clt_view *a, const clt_view *b);

/* Whether two views of one shape step alike along every dim that has a step. */
bool clt_same_strides(const clt_view *a, const clt_view *b);

bool clt_view_is_contiguous(const clt_view *view);

/* Checks a dtype and a shape and stores them, with row-major strides and no storage. */
clt_status clt_view_init(clt_view *view, clt_dtype dtype, int rank, const int64_t *sizes);

/* Refuses a rank out of range, and NULL where there must be a list. */
clt_status clt_check_rank(int rank, const int64_t *list, const char *name);

/* Refuses negative sizes, and a shape too large to count in bytes. */
clt_status clt_check_sizes(const clt_view *view);

/* Stores strides after checking them, and gives the bytes from the storage's start to the end of
 * the last element. */
clt_status clt_view_set_strides(clt_view *view, const int64_t *strides, size_t *end);

/* Makes the view dense. order lists its dims, innermost first; NULL means row-major. */
void clt_view_pack(clt_view *view, const int *order);

/* The order of a result's dims, innermost first, that follows its operands' strides as PyTorch's
 * does. An earlier operand has the last word. */
void clt_memory_order(int *order, const clt_view *result, const clt_view *const *operands,
                      int operand_count);

/* Makes the result dense, with its dims in that order. */
void clt_view_pack_like(clt_view *result, const clt_view *const *operands, int operand_count);

/* Sets the result's rank and sizes to those that the inputs broadcast to. */
clt_status clt_broadcast(clt_view *result, const clt_view *const *inputs, int count);

/* Turns a negative dim into the one it means, after checking its range. */
clt_status clt_wrap_dim(int *wrapped, int64_t dim, const clt_view *view);

/* The same, except that a 0-dim view counts as having one dim. */
clt_status clt_wrap_any_dim(int *wrapped, int64_t dim, const clt_view *view);

/* The same for a list with no repeats. Sets a bit for each dim. */
clt_status clt_wrap_dims(unsigned *wrapped, size_t count, const int64_t *dims,
                         const clt_view *view);

/* The same for the place of a dim that is to be added. */
clt_status clt_wrap_new_dim(int *wrapped, int64_t dim, const clt_view *view);

#endif
