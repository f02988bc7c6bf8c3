#include "ops/reduce/batches.h"

#include "program/run.h"

enum { FEWEST_RESULTS_TO_CUT = 128 };

clt_view clt_flat_range(const clt_view *dense, int64_t first, int64_t count) {
    clt_view range = *dense;
    range.rank = 1;
    range.offset += first;
    range.sizes[0] = count;
    range.strides[0] = 1;
    return range;
}

/* -1 if there is none. */
static int outermost_dim_to_cut(const clt_slab_work *work, const clt_view *slab) {
    for (int i = slab->rank - 1; i >= 0; i--) {
        const int dim = work->order[i];
        if (work->dims >> dim & 1 && slab->sizes[dim] > 1)
            return dim;
    }
    return -1;
}

clt_reduced clt_range_of_outputs(clt_view room[2], const clt_reduced *outputs, int64_t first,
                                 int64_t count) {
    room[0] = clt_flat_range(outputs->values, first, count);
    if (outputs->indices)
        room[1] = clt_flat_range(outputs->indices, first, count);
    return (clt_reduced){.values = &room[0], .indices = outputs->indices ? &room[1] : NULL};
}

/* It is not inlined, so that its views are not on the stack at every level of halve(). */
CLT_NOINLINE clt_status run_slab(const clt_slab_work *work, const clt_view *slab,
                                 const clt_reduced *outputs, int64_t first_result,
                                 int64_t results) {
    clt_view room[2];
    const clt_reduced own = clt_range_of_outputs(room, outputs, first_result, results);
    return work->function(work->call, slab, &own);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the slab */
static clt_status halve(const clt_slab_work *work, clt_view *slab, const clt_reduced *outputs,
                        int64_t first_result, int64_t results) {
    const int dim = outermost_dim_to_cut(work, slab);
    if (dim < 0 || clt_view_count(slab) <= CLT_BATCH_ELEMENTS || results < FEWEST_RESULTS_TO_CUT)
        return run_slab(work, slab, outputs, first_result, results);
    const int64_t size = slab->sizes[dim];
    const int64_t offset = slab->offset;
    const int64_t lower_size = size / 2;
    const int64_t lower_results = results / size * lower_size;
    slab->sizes[dim] = lower_size;
    CLT_TRY(halve(work, slab, outputs, first_result, lower_results));
    slab->sizes[dim] = size - lower_size;
    slab->offset += lower_size * slab->strides[dim];
    CLT_TRY(halve(work, slab, outputs, first_result + lower_results, results - lower_results));
    slab->sizes[dim] = size;
    slab->offset = offset;
    return CLT_OK;
}

clt_status clt_for_each_slab(const clt_slab_work *work, const clt_view *input,
                             const clt_reduced *outputs) {
    clt_view slab = *input;
    return halve(work, &slab, outputs, 0, clt_view_count(outputs->values));
}

/* The largest box of the view that starts at element number `first`, and holds no others than the
 * next `most`. */
static clt_view largest_box(const clt_view *view, const int *order, int64_t first, int64_t most) {
    clt_view box = *view;
    bool is_whole_so_far = true;
    for (int i = 0; i < view->rank; i++) {
        const int dim = order[i];
        const int64_t size = view->sizes[dim];
        const int64_t position = first % size;
        box.offset += position * view->strides[dim];
        box.sizes[dim] = is_whole_so_far ? clt_smaller(size - position, most) : 1;
        is_whole_so_far &= box.sizes[dim] == size;
        first /= size;
        most /= size;
    }
    return box;
}

clt_status clt_copy_range(const clt_view *to, const clt_view *from, const int *order,
                          int64_t first) {
    const int64_t count = clt_view_count(to);
    for (int64_t done = 0; done < count;) {
        const clt_view box = largest_box(from, order, first + done, count - done);
        clt_view place = box;
        clt_view_pack(&place, order);
        place.storage = to->storage;
        place.dtype = to->dtype;
        place.offset = to->offset + done;
        CLT_TRY(clt_copy_view(&place, &box));
        done += clt_view_count(&box);
    }
    return CLT_OK;
}
