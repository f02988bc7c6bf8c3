#include "core/overlap.h"

#include <stdlib.h>

clt_overlap clt_overlap_of_ranges(const clt_view *a, const clt_view *b) {
    uintptr_t a_start = clt_view_byte_offset(a);
    uintptr_t b_start = clt_view_byte_offset(b);
    if (a->storage != b->storage) {
        /* A device's memory is a root buffer's handle, not an address. */
        if (!clt_is_host(clt_view_context(a)) && a->storage->memory != b->storage->memory)
            return CLT_APART;
        a_start += (uintptr_t)a->storage->memory;
        b_start += (uintptr_t)b->storage->memory;
    }
    const size_t a_bytes = (size_t)clt_view_span(a) * clt_item_size(a->dtype);
    const size_t b_bytes = (size_t)clt_view_span(b) * clt_item_size(b->dtype);
    if (a_bytes == 0 || b_bytes == 0 || a_start >= b_start + b_bytes ||
        b_start >= a_start + a_bytes)
        return CLT_APART;
    const bool identical = a_start == b_start && a->dtype == b->dtype && clt_same_shape(a, b) &&
                           clt_same_strides(a, b);
    return identical ? CLT_IDENTICAL : CLT_MAY_OVERLAP;
}

/* True if each dim steps over all that the dims with smaller strides reach, as in any view made by
 * slicing and permuting. */
static bool is_nested(const clt_view *view) {
    for (int dim = 0; dim < view->rank; dim++) {
        int64_t reach = 0;
        for (int other = 0; other < view->rank; other++) {
            if (other != dim && view->strides[other] <= view->strides[dim])
                reach += (view->sizes[other] - 1) * view->strides[other];
        }
        if (view->sizes[dim] > 1 && view->strides[dim] <= reach)
            return false;
    }
    return true;
}

bool clt_view_is_dense(const clt_view *view) {
    return clt_view_span(view) == clt_view_count(view) && is_nested(view);
}

/* Marks the offsets of dims `dim` onward, and stops at the first that is marked already. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the rank */
static bool visits_twice(const clt_view *view, int dim, int64_t offset, uint8_t *seen) {
    if (dim == view->rank) {
        const bool twice = (seen[offset / 8] >> (offset % 8)) & 1;
        seen[offset / 8] |= 1 << (offset % 8);
        return twice;
    }
    for (int64_t i = 0; i < view->sizes[dim]; i++) {
        if (visits_twice(view, dim + 1, offset + i * view->strides[dim], seen))
            return true;
    }
    return false;
}

static clt_status find_repeats(bool *repeats, const clt_view *view) {
    const int64_t span = clt_view_span(view);
    *repeats = clt_view_count(view) > span;
    if (*repeats)
        return CLT_OK;
    uint8_t *seen = calloc((size_t)span / 8 + 1, 1);
    if (!seen)
        return clt_out_of_memory((size_t)span / 8 + 1);
    *repeats = visits_twice(view, 0, 0, seen);
    free(seen);
    return CLT_OK;
}

clt_status clt_check_writable(const clt_view *view, const char *name) {
    if (view->storage->read_only)
        return clt_fail(CLT_BAD_ARGUMENT, "%s is read-only", name);
    if (clt_view_is_contiguous(view) || is_nested(view))
        return CLT_OK;
    bool repeats = false;
    CLT_TRY(find_repeats(&repeats, view));
    if (repeats)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "%s has several elements in one place (shape %s, strides %s), as an "
                        "expanded tensor does",
                        name, clt_view_shape(view).text,
                        clt_shape_text(view->rank, view->strides).text);
    return CLT_OK;
}
