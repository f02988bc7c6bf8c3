/* Works through a view a batch at a time. A view that is expanded or overlaps itself can have far
 * more elements than its storage, so a whole copy of it may not fit in memory. */
#ifndef CLT_OPS_REDUCE_BATCHES_H
#define CLT_OPS_REDUCE_BATCHES_H

#include "core/tensor.h"

#define CLT_BATCH_ELEMENTS ((int64_t)1 << 22)

/* Where a reduction writes. Both are dense. indices is NULL unless it finds positions. */
typedef struct {
    const clt_view *values;
    const clt_view *indices;
} clt_reduced;

/* Does an op on one slab of its input. The outputs are the slab's own results, as 1-D views. */
typedef clt_status clt_slab_function(const void *call, const clt_view *slab,
                                     const clt_reduced *outputs);

typedef struct {
    clt_slab_function *function;
    const void *call;
    const int *order; /* of the dims of the input, and of the dense outputs; innermost first */
    unsigned dims;    /* that may be cut; they are the outputs' outermost */
} clt_slab_work;

/* Cuts the input into slabs of a batch at most, but leaves each enough results to fill a vector. */
clt_status clt_for_each_slab(const clt_slab_work *work, const clt_view *input,
                             const clt_reduced *outputs);

/* Elements [first, first + count) of a dense view, in the order that they lie in memory. */
clt_view clt_flat_range(const clt_view *dense, int64_t first, int64_t count);

/* The same range of each of the outputs, whose views are kept in `room`. */
clt_reduced clt_range_of_outputs(clt_view room[2], const clt_reduced *outputs, int64_t first,
                                 int64_t count);

/* Fills a dense view with the elements of `from` that start at number `first`, casting them. They
 * are numbered with the dims in this order, innermost first. */
clt_status clt_copy_range(const clt_view *to, const clt_view *from, const int *order,
                          int64_t first);

#endif
