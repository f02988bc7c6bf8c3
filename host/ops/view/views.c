/* Ops that make one view. Each changes a copy of the input's view, and then shares that. */
#include "ops/view/views.h"

#include "core/overlap.h"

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

static clt_status transpose_matrix(clt_tensor **result, const clt_tensor *input) {
    if (clt_rank(input) > 2)
        return clt_fail(CLT_BAD_SHAPE,
                        "the input is %s, and must have at most 2 dims; use transpose",
                        clt_view_shape(&input->view).text);
    return transpose(result, input, 0, -1);
}

clt_status clt_t(clt_tensor **view, const clt_tensor *input) {
    return CLT_PUBLIC_CALL("t", transpose_matrix(view, input));
}

static clt_status movedim(clt_tensor **result, const clt_tensor *input, int count,
                          const int64_t *source, const int64_t *destination) {
    CLT_REQUIRE(input);
    const clt_view *old = &input->view;
    unsigned moved = 0;
    unsigned filled = 0;
    CLT_TRY(clt_check_rank(count, source, "source"));
    CLT_TRY(clt_check_rank(count, destination, "destination"));
    CLT_TRY(clt_wrap_dims(&moved, (size_t)count, source, old));
    CLT_TRY(clt_wrap_dims(&filled, (size_t)count, destination, old));
    int64_t dims[CLT_MAX_RANK] = {0};
    for (int i = 0; i < count; i++) {
        int place = 0;
        CLT_TRY(clt_wrap_any_dim(&place, destination[i], old));
        dims[place] = source[i];
    }
    for (int place = 0, next = 0; place < old->rank; place++) {
        while (moved >> next & 1)
            next++;
        if (!(filled >> place & 1))
            dims[place] = next++;
    }
    return permute(result, input, old->rank, dims);
}

clt_status clt_movedim(clt_tensor **view, const clt_tensor *input, int count, const int64_t *source,
                       const int64_t *destination) {
    return CLT_PUBLIC_CALL("movedim", movedim(view, input, count, source, destination));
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

bool clt_may_share_memory(const clt_tensor *a, const clt_tensor *b) {
    return a && b && clt_overlap_of(&a->view, &b->view) != CLT_APART;
}
