#include "ops/rules.h"

/* An operand of higher standing decides the dtype, unless a lower one is of a higher kind. */
enum { SCALAR, ZERO_DIM, WITH_DIMS, STANDINGS };
#define NO_DTYPE CLT_DTYPE_COUNT

static clt_dtype promote(clt_dtype a, clt_dtype b) {
    if (a == b || a == NO_DTYPE)
        return b;
    if (clt_kind_of(a) != clt_kind_of(b))
        return clt_kind_of(a) > clt_kind_of(b) ? a : b;
    if (clt_item_size(a) != clt_item_size(b))
        return clt_item_size(a) > clt_item_size(b) ? a : b;
    return clt_kind_of(a) == CLT_KIND_FLOAT ? CLT_FLOAT32 : CLT_INT16;
}

static clt_dtype dtype_of_scalar(clt_scalar scalar) {
    return scalar.kind == CLT_SCALAR_BOOL    ? CLT_BOOL
           : scalar.kind == CLT_SCALAR_FLOAT ? CLT_FLOAT32
                                             : CLT_INT64;
}

clt_dtype clt_common_dtype(const clt_arg *operands, int count) {
    bool alike = true;
    for (int i = 0; i < count && alike; i++)
        alike = operands[i].kind == CLT_ARG_TENSOR &&
                operands[i].tensor->view.dtype == operands[0].tensor->view.dtype;
    if (alike)
        return operands[0].tensor->view.dtype;

    clt_dtype by_standing[STANDINGS] = {NO_DTYPE, NO_DTYPE, NO_DTYPE};
    for (int i = 0; i < count; i++) {
        const clt_arg *operand = &operands[i];
        const bool is_tensor = operand->kind == CLT_ARG_TENSOR;
        const int standing = !is_tensor                   ? SCALAR
                             : operand->tensor->view.rank ? WITH_DIMS
                                                          : ZERO_DIM;
        by_standing[standing] =
            promote(by_standing[standing],
                    is_tensor ? operand->tensor->view.dtype : dtype_of_scalar(operand->scalar));
    }
    clt_dtype common = NO_DTYPE;
    for (int standing = WITH_DIMS; standing >= SCALAR; standing--) {
        const clt_dtype dtype = by_standing[standing];
        if (dtype != NO_DTYPE && (common == NO_DTYPE || clt_kind_of(dtype) > clt_kind_of(common)))
            common = dtype;
    }
    return common;
}

clt_status clt_broadcast(clt_view *result, const clt_view *const *inputs, int count) {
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

clt_status clt_check_broadcasts_to(const clt_view *source, const clt_view *destination) {
    clt_view joint;
    if (clt_broadcast(&joint, (const clt_view *[]){destination, source}, 2) != CLT_OK ||
        !clt_same_shape(&joint, destination))
        return clt_fail(CLT_BAD_SHAPE, "cannot broadcast the source %s to the destination %s",
                        clt_view_shape(source).text, clt_view_shape(destination).text);
    return CLT_OK;
}
