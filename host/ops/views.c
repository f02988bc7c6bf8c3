/* Ops that make one view. Each changes a copy of the input's view, and then shares that. */
#include "ops/views.h"

#include "check/checker.h"
#include "ops/overlap.h"
#include "ops/run.h"

#include <cltensor/views.h>

#include <inttypes.h>

static clt_status begin(clt_view *view, clt_tensor **result, const clt_tensor *input) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(input);
    *view = input->view;
    return CLT_OK;
}

static clt_status narrow(clt_tensor **result, const clt_tensor *input, int64_t which, int64_t start,
                         int64_t length) {
    clt_view view;
    int dim = 0;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_wrap_dim(&dim, which, &view));
    const int64_t size = view.sizes[dim];
    const int64_t first = start < 0 ? start + size : start;
    if (first < 0 || first > size || length < 0 || length > size - first)
        return clt_fail(CLT_BAD_INDEX,
                        "start %" PRId64 " with length %" PRId64 " does not fit dim %d of %s",
                        start, length, dim, clt_view_shape(&view).text);
    clt_view_narrow(&view, dim, first, length);
    return clt_tensor_share(result, &view);
}

clt_status clt_narrow(clt_tensor **view, const clt_tensor *input, int64_t dim, int64_t start,
                      int64_t length) {
    return CLT_PUBLIC_CALL("narrow", narrow(view, input, dim, start, length));
}

static clt_status select_index(clt_tensor **result, const clt_tensor *input, int64_t which,
                               int64_t index) {
    clt_view view;
    int dim = 0;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_wrap_dim(&dim, which, &view));
    if (index < -view.sizes[dim] || index >= view.sizes[dim])
        return clt_fail(CLT_BAD_INDEX, "index %" PRId64 " is out of range for dim %d of %s", index,
                        dim, clt_view_shape(&view).text);
    clt_view_narrow(&view, dim, clt_slice_bound(index, view.sizes[dim]), 1);
    clt_view_remove_dims(&view, 1U << dim);
    return clt_tensor_share(result, &view);
}

clt_status clt_select(clt_tensor **view, const clt_tensor *input, int64_t dim, int64_t index) {
    return CLT_PUBLIC_CALL("select", select_index(view, input, dim, index));
}

static clt_status slice(clt_tensor **result, const clt_tensor *input, int64_t which, int64_t start,
                        int64_t end, int64_t step) {
    clt_view view;
    int dim = 0;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_wrap_dim(&dim, which, &view));
    if (step < 1)
        return clt_fail(CLT_BAD_ARGUMENT, "step is %" PRId64 ", and must be positive", step);
    const int64_t first = clt_slice_bound(start, view.sizes[dim]);
    const int64_t covered = clt_larger(clt_slice_bound(end, view.sizes[dim]) - first, 0);
    clt_view_narrow(&view, dim, first, clt_divide_up(covered, step));
    if (view.sizes[dim] > 1) /* otherwise the step may be large enough to overflow */
        view.strides[dim] *= step;
    return clt_tensor_share(result, &view);
}

clt_status clt_slice(clt_tensor **view, const clt_tensor *input, int64_t dim, int64_t start,
                     int64_t end, int64_t step) {
    return CLT_PUBLIC_CALL("slice", slice(view, input, dim, start, end, step));
}

static clt_status permute(clt_tensor **result, const clt_tensor *input, int rank,
                          const int64_t *dims) {
    clt_view view;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_check_rank(rank, dims, "dims"));
    unsigned seen = 0;
    for (int i = 0; i < rank && rank == view.rank; i++) {
        int dim = 0;
        CLT_TRY(clt_wrap_dim(&dim, dims[i], &input->view));
        seen |= 1U << dim;
        view.sizes[i] = input->view.sizes[dim];
        view.strides[i] = input->view.strides[dim];
    }
    if (rank != view.rank || seen != (1U << rank) - 1)
        return clt_fail(CLT_BAD_ARGUMENT, "dims %s must name each dim of %s once",
                        clt_shape_text(rank, dims).text, clt_view_shape(&input->view).text);
    return clt_tensor_share(result, &view);
}

clt_status clt_permute(clt_tensor **view, const clt_tensor *input, int rank, const int64_t *dims) {
    return CLT_PUBLIC_CALL("permute", permute(view, input, rank, dims));
}

static clt_status transpose(clt_tensor **result, const clt_tensor *input, int64_t first,
                            int64_t second) {
    clt_view view;
    int a = 0;
    int b = 0;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_wrap_any_dim(&a, first, &view));
    CLT_TRY(clt_wrap_any_dim(&b, second, &view));
    if (a != b) {
        view.sizes[a] = input->view.sizes[b];
        view.strides[a] = input->view.strides[b];
        view.sizes[b] = input->view.sizes[a];
        view.strides[b] = input->view.strides[a];
    }
    return clt_tensor_share(result, &view);
}

clt_status clt_transpose(clt_tensor **view, const clt_tensor *input, int64_t dim0, int64_t dim1) {
    return CLT_PUBLIC_CALL("transpose", transpose(view, input, dim0, dim1));
}

static clt_status squeeze(clt_tensor **result, const clt_tensor *input, int count,
                          const int64_t *dims) {
    clt_view view;
    unsigned removed = ~0U;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_check_rank(count, dims, "dims"));
    if (dims)
        CLT_TRY(clt_wrap_dims(&removed, (size_t)count, dims, &view));
    for (int dim = 0; dim < view.rank; dim++)
        removed &= ~((unsigned)(view.sizes[dim] != 1) << dim);
    clt_view_remove_dims(&view, removed);
    return clt_tensor_share(result, &view);
}

clt_status clt_squeeze(clt_tensor **view, const clt_tensor *input, int count, const int64_t *dims) {
    return CLT_PUBLIC_CALL("squeeze", squeeze(view, input, count, dims));
}

static clt_status unsqueeze(clt_tensor **result, const clt_tensor *input, int64_t dim) {
    clt_view view;
    int added = 0;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_wrap_new_dim(&added, dim, &view));
    clt_view_add_dim(&view, added);
    return clt_tensor_share(result, &view);
}

clt_status clt_unsqueeze(clt_tensor **view, const clt_tensor *input, int64_t dim) {
    return CLT_PUBLIC_CALL("unsqueeze", unsqueeze(view, input, dim));
}

static clt_status expand(clt_tensor **result, const clt_tensor *input, int rank,
                         const int64_t *sizes) {
    clt_view view;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_check_rank(rank, sizes, "sizes"));
    const clt_view *old = &input->view;
    bool possible = rank >= old->rank;
    for (int dim = 0; dim < rank && possible; dim++) {
        const int own = dim - (rank - old->rank);
        const bool kept = own >= 0 && (sizes[dim] == -1 || sizes[dim] == old->sizes[own]);
        possible = kept || own < 0 || old->sizes[own] == 1;
        view.sizes[dim] = kept ? old->sizes[own] : sizes[dim];
        view.strides[dim] = kept ? old->strides[own] : 0;
    }
    if (!possible)
        return clt_fail(CLT_BAD_SHAPE, "cannot expand %s to %s", clt_view_shape(old).text,
                        clt_shape_text(rank, sizes).text);
    view.rank = rank;
    CLT_TRY(clt_check_sizes(&view));
    return clt_tensor_share(result, &view);
}

clt_status clt_expand(clt_tensor **view, const clt_tensor *input, int rank, const int64_t *sizes) {
    return CLT_PUBLIC_CALL("expand", expand(view, input, rank, sizes));
}

static clt_status as_strided(clt_tensor **result, const clt_tensor *input, int rank,
                             const int64_t *sizes, const int64_t *strides, int64_t offset) {
    clt_view view;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_view_init(&view, view.dtype, rank, sizes));
    CLT_TRY(clt_check_rank(rank, strides, "strides"));
    if (offset < 0)
        return clt_fail(CLT_BAD_INDEX, "storage_offset %" PRId64 " is negative", offset);
    view.storage = input->view.storage;
    view.offset = offset;
    size_t end = 0;
    CLT_TRY(clt_view_set_strides(&view, strides, &end));
    const size_t size = (size_t)clt_item_size(view.dtype);
    if (end > view.storage->bytes)
        return clt_fail(CLT_BAD_INDEX,
                        "shape %s with strides %s and offset %" PRId64
                        " needs %zu elements, past its storage of %zu",
                        clt_view_shape(&view).text, clt_shape_text(rank, strides).text, offset,
                        end / size, view.storage->bytes / size);
    return clt_tensor_share(result, &view);
}

clt_status clt_as_strided(clt_tensor **view, const clt_tensor *input, int rank,
                          const int64_t *sizes, const int64_t *strides, int64_t storage_offset) {
    return CLT_PUBLIC_CALL("as_strided",
                           as_strided(view, input, rank, sizes, strides, storage_offset));
}

/* A row-major copy of the view, under a shape with as many elements. */
static clt_status copy_as(clt_tensor **result, const clt_tensor *input, const clt_view *shape) {
    const clt_view *view = &input->view;
    clt_tensor *made = NULL;
    if (clt_needs_check(input)) {
        const bool reshapes = !clt_same_shape(view, shape);
        const clt_arg args[] = {{CLT_ARG_TENSOR, .tensor = input},
                                {CLT_ARG_INTS, .ints = {shape->rank, shape->sizes}}};
        const clt_status status =
            clt_call_for(&made, NULL, reshapes ? "reshape" : "contiguous", args);
        return clt_deliver(result, made, status);
    }
    clt_view layout = *shape;
    clt_view_pack(&layout, NULL);
    CLT_TRY(clt_tensor_allocate(&made, clt_view_context(view), &layout));
    layout = *view;
    clt_view_pack(&layout, NULL);
    layout.storage = made->view.storage;
    return clt_deliver(result, made, clt_copy_view(&layout, view));
}

static clt_status contiguous(clt_tensor **result, const clt_tensor *input) {
    clt_view view;
    CLT_TRY(begin(&view, result, input));
    return clt_view_is_contiguous(&view) ? clt_tensor_share(result, &view)
                                         : copy_as(result, input, &view);
}

clt_status clt_contiguous(clt_tensor **result, const clt_tensor *input) {
    return CLT_PUBLIC_CALL("contiguous", contiguous(result, input));
}

static clt_status infer_shape(clt_view *shape, const clt_view *old, int rank,
                              const int64_t *sizes) {
    CLT_TRY(clt_check_rank(rank, sizes, "sizes"));
    int64_t known[CLT_MAX_RANK];
    int unknown = -1;
    for (int dim = 0; dim < rank; dim++) {
        if (sizes[dim] == -1 && unknown >= 0)
            return clt_fail(CLT_BAD_SHAPE, "shape %s has more than one -1",
                            clt_shape_text(rank, sizes).text);
        unknown = sizes[dim] == -1 ? dim : unknown;
        known[dim] = sizes[dim] == -1 ? 1 : sizes[dim];
    }
    CLT_TRY(clt_view_init(shape, old->dtype, rank, known));
    const int64_t known_count = clt_view_count(shape);
    if (unknown >= 0 && known_count > 0)
        shape->sizes[unknown] = clt_view_count(old) / known_count;
    if (clt_view_count(shape) != clt_view_count(old) || (unknown >= 0 && known_count == 0))
        return clt_fail(CLT_BAD_SHAPE, "cannot reshape %s to %s", clt_view_shape(old).text,
                        clt_shape_text(rank, sizes).text);
    clt_view_pack(shape, NULL);
    return CLT_OK;
}

/* Walks both shapes from the inside out. A run of old dims that is evenly spaced in memory can be
 * cut into new dims in any way, but no new dim can straddle two runs. */
static bool find_strides(clt_view *view, const clt_view *old) {
    int next = old->rank - 1;
    int64_t left = 1; /* positions of the current run that no new dim has taken */
    int64_t stride = 1;
    for (int dim = view->rank - 1; dim >= 0; dim--) {
        const int64_t size = view->sizes[dim];
        for (; left % size != 0; next--) {
            if (old->sizes[next] == 1)
                continue;
            if (left == 1)
                stride = old->strides[next];
            else if (old->strides[next] != stride * left)
                return false;
            left *= old->sizes[next];
        }
        view->strides[dim] = stride;
        stride *= size;
        left /= size;
    }
    return true;
}

static clt_status reshape(clt_tensor **result, const clt_tensor *input, int rank,
                          const int64_t *sizes) {
    clt_view view;
    CLT_TRY(begin(&view, result, input));
    const clt_view *old = &input->view;
    CLT_TRY(infer_shape(&view, old, rank, sizes));
    if (clt_view_count(old) > 0 && !find_strides(&view, old))
        return copy_as(result, input, &view);
    view.storage = old->storage;
    view.offset = clt_view_count(old) > 0 ? old->offset : 0;
    return clt_tensor_share(result, &view);
}

clt_status clt_reshape(clt_tensor **result, const clt_tensor *input, int rank,
                       const int64_t *sizes) {
    return CLT_PUBLIC_CALL("reshape", reshape(result, input, rank, sizes));
}

static clt_status flatten(clt_tensor **result, const clt_tensor *input, int64_t start_dim,
                          int64_t end_dim) {
    clt_view view;
    int first = 0;
    int last = 0;
    CLT_TRY(begin(&view, result, input));
    CLT_TRY(clt_wrap_any_dim(&first, start_dim, &view));
    CLT_TRY(clt_wrap_any_dim(&last, end_dim, &view));
    if (first > last)
        return clt_fail(CLT_BAD_ARGUMENT, "start_dim %d comes after end_dim %d", first, last);
    if (view.rank == 0)
        clt_view_add_dim(&view, 0);
    if (first == last)
        return clt_tensor_share(result, &view);
    for (; last > first; last--) {
        view.sizes[first] *= view.sizes[last];
        clt_view_remove_dims(&view, 1U << last);
    }
    return reshape(result, input, view.rank, view.sizes);
}

clt_status clt_flatten(clt_tensor **result, const clt_tensor *input, int64_t start_dim,
                       int64_t end_dim) {
    return CLT_PUBLIC_CALL("flatten", flatten(result, input, start_dim, end_dim));
}

bool clt_may_share_memory(const clt_tensor *a, const clt_tensor *b) {
    return a && b && clt_overlap_of(&a->view, &b->view) != CLT_APART;
}
