#include "core/view.h"

#include <inttypes.h>
#include <string.h>

int64_t clt_view_span(const clt_view *view) {
    int64_t span = 1;
    if (clt_view_count(view) == 0)
        return 0;
    for (int dim = 0; dim < view->rank; dim++)
        span += (view->sizes[dim] - 1) * view->strides[dim];
    return span;
}

bool clt_same_shape(const clt_view *a, const clt_view *b) {
    bool same = a->rank == b->rank;
    for (int dim = 0; same && dim < a->rank; dim++)
        same = a->sizes[dim] == b->sizes[dim];
    return same;
}

bool clt_same_strides(const clt_view *a, const clt_view *b) {
    for (int dim = 0; dim < a->rank; dim++) {
        if (a->sizes[dim] > 1 && a->strides[dim] != b->strides[dim])
            return false;
    }
    return true;
}

bool clt_view_is_contiguous(const clt_view *view) {
    int64_t expected = 1;
    bool contiguous = true;
    for (int dim = view->rank - 1; dim >= 0; dim--) {
        contiguous &= view->sizes[dim] == 1 || view->strides[dim] == expected;
        expected *= view->sizes[dim];
    }
    return contiguous || expected == 0;
}

clt_status clt_check_rank(int rank, const int64_t *list, const char *name) {
    if (rank < 0 || rank > CLT_MAX_RANK)
        return clt_fail(rank < 0 ? CLT_BAD_SHAPE : CLT_UNSUPPORTED, "rank %d is outside 0 to %d",
                        rank, CLT_MAX_RANK);
    if (rank > 0 && !list)
        return clt_fail(CLT_BAD_ARGUMENT, "%s is NULL", name);
    return CLT_OK;
}

clt_status clt_check_sizes(const clt_view *view) {
    /* A size of 0 counts as 1, because an empty tensor's strides must not overflow either. */
    int64_t bytes = clt_item_size(view->dtype);
    for (int dim = 0; dim < view->rank; dim++) {
        if (view->sizes[dim] < 0)
            return clt_fail(CLT_BAD_SHAPE, "shape %s has a negative size",
                            clt_view_shape(view).text);
        if (__builtin_mul_overflow(bytes, clt_larger(view->sizes[dim], 1), &bytes))
            return clt_fail(CLT_BAD_SHAPE, "shape %s is too large: its size in bytes overflows",
                            clt_view_shape(view).text);
    }
    return CLT_OK;
}

clt_status clt_view_init(clt_view *view, clt_dtype dtype, int rank, const int64_t *sizes) {
    CLT_TRY(clt_check_dtype(dtype));
    CLT_TRY(clt_check_rank(rank, sizes, "sizes"));
    view->storage = NULL;
    view->dtype = dtype;
    view->rank = rank;
    for (int dim = 0; dim < rank; dim++)
        view->sizes[dim] = sizes[dim];
    CLT_TRY(clt_check_sizes(view));
    clt_view_pack(view, NULL);
    return CLT_OK;
}

clt_status clt_view_set_strides(clt_view *view, const int64_t *strides, size_t *end) {
    /* Slicing may put an offset one step past the end of every dim, so that must fit too. */
    int64_t beyond = view->offset;
    bool overflows = false;
    for (int dim = 0; dim < view->rank; dim++) {
        if (strides[dim] < 0)
            return clt_fail(CLT_BAD_ARGUMENT, "strides %s must not be negative",
                            clt_shape_text(view->rank, strides).text);
        int64_t reach = 0;
        overflows |= __builtin_mul_overflow(clt_larger(view->sizes[dim], 1), strides[dim], &reach);
        overflows |= __builtin_add_overflow(beyond, reach, &beyond);
        view->strides[dim] = strides[dim];
    }
    if (overflows || beyond >= INT64_MAX / clt_item_size(view->dtype))
        return clt_fail(CLT_BAD_SHAPE, "shape %s with strides %s and offset %" PRId64 " overflows",
                        clt_view_shape(view).text, clt_shape_text(view->rank, strides).text,
                        view->offset);
    const int64_t span = clt_view_span(view);
    *end = span ? (size_t)(view->offset + span) * (size_t)clt_item_size(view->dtype) : 0;
    return CLT_OK;
}

void clt_view_pack(clt_view *view, const int *order) {
    int64_t stride = 1;
    for (int i = 0; i < view->rank; i++) {
        const int dim = order ? order[i] : view->rank - 1 - i;
        view->strides[dim] = stride;
        stride *= clt_larger(view->sizes[dim], 1);
    }
    view->offset = 0;
}

/* Unlike clt_broadcast_stride, it keeps the stride of a dim that is 1 in the result too. */
static int64_t ordering_stride(const clt_view *operand, int dim, const clt_view *result) {
    const int own = dim - (result->rank - operand->rank);
    return own < 0 || (operand->sizes[own] == 1 && result->sizes[dim] != 1) ? 0
                                                                            : operand->strides[own];
}

/* Positive if dim a lies outside dim b in memory, negative if inside, 0 if no operand tells. */
static int compare_dims(int a, int b, const clt_view *result, const clt_view *const *operands,
                        int count) {
    for (int i = 0; i < count; i++) {
        const int64_t stride_a = ordering_stride(operands[i], a, result);
        const int64_t stride_b = ordering_stride(operands[i], b, result);
        if (stride_a == 0 || stride_b == 0)
            continue;
        if (stride_a != stride_b)
            return stride_a > stride_b ? 1 : -1;
        if (result->sizes[a] > result->sizes[b])
            return 1;
    }
    return 0;
}

void clt_memory_order(int *order, const clt_view *result, const clt_view *const *operands,
                      int operand_count) {
    const int rank = result->rank;
    for (int i = 0; i < rank; i++)
        order[i] = rank - 1 - i;
    /* An insertion sort that looks past the dims it cannot place, and leaves them where they are.
     */
    for (int i = 1; i < rank; i++) {
        int moving = i;
        for (int j = i - 1; j >= 0; j--) {
            const int relation =
                compare_dims(order[j], order[moving], result, operands, operand_count);
            if (relation < 0)
                break;
            if (relation > 0) {
                const int dim = order[j];
                order[j] = order[moving];
                order[moving] = dim;
                moving = j;
            }
        }
    }
}

void clt_view_pack_like(clt_view *result, const clt_view *const *operands, int operand_count) {
    int order[CLT_MAX_RANK];
    clt_memory_order(order, result, operands, operand_count);
    clt_view_pack(result, order);
}

clt_status clt_broadcast(clt_view *result, const clt_view *const *inputs, int count) {
    bool all_alike = count > 0;
    for (int i = 1; i < count; i++)
        all_alike &= clt_same_shape(inputs[0], inputs[i]);
    if (all_alike) {
        result->rank = inputs[0]->rank;
        memcpy(result->sizes, inputs[0]->sizes, sizeof result->sizes);
        return CLT_OK;
    }
    result->rank = 0;
    for (int i = 0; i < count; i++)
        result->rank = inputs[i]->rank > result->rank ? inputs[i]->rank : result->rank;
    for (int dim = result->rank - 1; dim >= 0; dim--) {
        const clt_view *decider = NULL;
        result->sizes[dim] = 1;
        for (int i = 0; i < count; i++) {
            const int own = dim - (result->rank - inputs[i]->rank);
            if (own < 0 || inputs[i]->sizes[own] == 1)
                continue;
            if (decider && inputs[i]->sizes[own] != result->sizes[dim])
                return clt_fail(CLT_BAD_SHAPE, "cannot broadcast %s with %s at dim %d",
                                clt_view_shape(decider).text, clt_view_shape(inputs[i]).text, dim);
            decider = inputs[i];
            result->sizes[dim] = inputs[i]->sizes[own];
        }
    }
    return CLT_OK;
}

static clt_status wrap_among(int *wrapped, int64_t dim, int places, const clt_view *view) {
    if (dim < -places || dim >= places)
        return clt_fail(CLT_BAD_INDEX, "dim %" PRId64 " is out of range for shape %s", dim,
                        clt_view_shape(view).text);
    *wrapped = (int)(dim < 0 ? dim + places : dim);
    return CLT_OK;
}

clt_status clt_wrap_dim(int *wrapped, int64_t dim, const clt_view *view) {
    if (view->rank == 0)
        return clt_fail(CLT_BAD_SHAPE, "the input is 0-dim, and must have at least one dim");
    return wrap_among(wrapped, dim, view->rank, view);
}

clt_status clt_wrap_any_dim(int *wrapped, int64_t dim, const clt_view *view) {
    return wrap_among(wrapped, dim, view->rank ? view->rank : 1, view);
}

clt_status clt_wrap_dims(unsigned *wrapped, size_t count, const int64_t *dims,
                         const clt_view *view) {
    *wrapped = 0;
    for (size_t i = 0; i < count; i++) {
        int dim = 0;
        CLT_TRY(clt_wrap_any_dim(&dim, dims[i], view));
        if (*wrapped >> dim & 1)
            return clt_fail(CLT_BAD_ARGUMENT, "dim %d is listed twice", dim);
        *wrapped |= 1U << dim;
    }
    return CLT_OK;
}

clt_status clt_wrap_new_dim(int *wrapped, int64_t dim, const clt_view *view) {
    CLT_TRY(clt_check_rank(view->rank + 1, view->sizes, "sizes"));
    return wrap_among(wrapped, dim, view->rank + 1, view);
}
