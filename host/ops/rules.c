#include "ops/rules.h"

clt_dtype clt_promote(clt_dtype a, clt_dtype b) {
    if (a == b || a == CLT_NO_DTYPE)
        return b;
    if (clt_kind_of(a) != clt_kind_of(b))
        return clt_kind_of(a) > clt_kind_of(b) ? a : b;
    if (clt_item_size(a) != clt_item_size(b))
        return clt_item_size(a) > clt_item_size(b) ? a : b;
    /* Two dtypes of one kind and size are float16 and bfloat16, or int8 and uint8. Neither holds
     * all the values of the other, so the result is wider. */
    return clt_kind_of(a) == CLT_KIND_FLOAT ? CLT_FLOAT32 : CLT_INT16;
}

clt_dtype clt_dtype_of_scalar(clt_scalar scalar) {
    if (scalar.kind == CLT_SCALAR_BOOL)
        return CLT_BOOL;
    return scalar.kind == CLT_SCALAR_FLOAT ? CLT_FLOAT32 : CLT_INT64;
}

clt_dtype clt_common_dtype(const clt_dtype by_priority[CLT_PRIORITY_COUNT]) {
    clt_dtype common = CLT_NO_DTYPE;
    for (int priority = CLT_WITH_DIMS; priority >= CLT_NUMBER; priority--) {
        const clt_dtype dtype = by_priority[priority];
        if (dtype != CLT_NO_DTYPE &&
            (common == CLT_NO_DTYPE || clt_kind_of(dtype) > clt_kind_of(common)))
            common = dtype;
    }
    return common;
}

clt_status clt_check_arithmetic(clt_dtype dtype, const char *name) {
    if (dtype == CLT_UINT16 || dtype == CLT_UINT32 || dtype == CLT_UINT64)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, which has no arithmetic; cast it first", name,
                        clt_dtype_name(dtype));
    return CLT_OK;
}

clt_status clt_check_fits(clt_scalar value, clt_dtype dtype, const char *name) {
    if (!clt_scalar_fits(value, dtype))
        return clt_fail(CLT_BAD_ARGUMENT, "%s is %s, which is out of range for %s", name,
                        clt_scalar_text(value).text, clt_dtype_name(dtype));
    return CLT_OK;
}

clt_status clt_check_can_hold(const clt_tensor *out, clt_dtype result) {
    if (out && clt_kind_of(out->view.dtype) < clt_kind_of(result))
        return clt_fail(CLT_BAD_DTYPE, "out is %s, which cannot hold a %s result",
                        clt_dtype_name(out->view.dtype), clt_dtype_name(result));
    return CLT_OK;
}

clt_status clt_check_broadcasts_to(const clt_view *source, const clt_view *destination) {
    clt_view joint;
    if (clt_broadcast(&joint, (const clt_view *[]){destination, source}, 2) != CLT_OK ||
        !clt_same_shape(&joint, destination))
        return clt_fail(CLT_BAD_SHAPE, "cannot broadcast the source %s to the destination %s",
                        clt_view_shape(source).text, clt_view_shape(destination).text);
    return CLT_OK;
}
