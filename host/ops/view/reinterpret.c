/* Views a tensor's bytes as another dtype. If the sizes differ, the last dim grows or shrinks. */
#include "ops/view/views.h"

static clt_status split_elements(clt_view *view, int64_t parts) {
    bool overflows = __builtin_mul_overflow(view->offset, parts, &view->offset);
    for (int dim = 0; dim < view->rank; dim++) {
        int64_t *scaled = dim == view->rank - 1 ? &view->sizes[dim] : &view->strides[dim];
        overflows |= __builtin_mul_overflow(*scaled, parts, scaled);
    }
    return overflows ? clt_fail(CLT_BAD_SHAPE, "a stride overflows") : CLT_OK;
}

static clt_status merge_elements(clt_view *view, int parts) {
    const clt_view old = *view;
    bool divides = view->offset % parts == 0;
    view->offset /= parts;
    for (int dim = 0; dim < view->rank; dim++) {
        int64_t *scaled = dim == view->rank - 1 ? &view->sizes[dim] : &view->strides[dim];
        divides &= *scaled % parts == 0;
        *scaled /= parts;
    }
    if (!divides)
        return clt_fail(CLT_BAD_SHAPE,
                        "for %s, the last size, the other strides and the offset must be multiples "
                        "of %d, but the shape is %s, the strides are %s and the offset is %lld",
                        clt_dtype_name(view->dtype), parts, clt_view_shape(&old).text,
                        clt_shape_text(old.rank, old.strides).text, (long long)old.offset);
    /* Wrapped memory need only be aligned for the dtype that it was wrapped as. */
    const int size = clt_item_size(view->dtype);
    if (clt_is_host(clt_view_context(view)) && (uintptr_t)view->storage->memory % size != 0)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "the data is not aligned to %d bytes, as %s must be; copy it first", size,
                        clt_dtype_name(view->dtype));
    return CLT_OK;
}

clt_status clt_reinterpret(clt_view *view, clt_dtype dtype) {
    const int old_size = clt_item_size(view->dtype);
    const int size = clt_item_size(dtype);
    if (size != old_size && (view->rank == 0 || view->strides[view->rank - 1] != 1))
        return clt_fail(CLT_BAD_SHAPE,
                        "to view %s as %s, there must be a last dim with a stride of 1, but the "
                        "strides are %s",
                        clt_dtype_name(view->dtype), clt_dtype_name(dtype),
                        clt_shape_text(view->rank, view->strides).text);
    view->dtype = dtype;
    if (size == old_size)
        return CLT_OK;
    return size < old_size ? split_elements(view, old_size / size)
                           : merge_elements(view, size / old_size);
}
