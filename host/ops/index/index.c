/* What several ops of this family share. */
#include "ops/index/index.h"

#include "core/overlap.h"
#include "program/run.h"

clt_status clt_infer_changed_input(clt_op_call *call) {
    clt_view *result = &call->results[0];
    *result = *clt_view_arg(call, 0);
    call->returns_view = call->row->op.family == CLT_FAMILY_IN_PLACE;
    if (call->returns_view)
        return clt_check_writable(result, "the input");
    clt_view_pack(result, NULL);
    return CLT_OK;
}

clt_status clt_check_index_dtype(const clt_view *index, const char *name) {
    if (index->dtype != CLT_INT64 && index->dtype != CLT_INT32)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be int64 or int32", name,
                        clt_dtype_name(index->dtype));
    return CLT_OK;
}

bool clt_merge_dims(clt_view *view, int first, int count) {
    if (count == 0) {
        clt_view_add_dim(view, first);
        return true;
    }
    int64_t size = 1;
    int64_t stride = 1;
    for (int dim = first + count - 1; dim >= first; dim--) {
        if (size == 1)
            stride = view->strides[dim];
        else if (view->sizes[dim] != 1 && view->strides[dim] != size * stride)
            return false;
        size *= view->sizes[dim];
    }
    clt_view_remove_dims(view, ((1U << (count - 1)) - 1) << (first + 1));
    view->sizes[first] = size;
    view->strides[first] = stride;
    return true;
}

clt_status clt_flatten_view(clt_view *view, clt_tensor **owner) {
    if (clt_merge_dims(view, 0, view->rank))
        return CLT_OK;
    CLT_TRY(clt_make_dense(view, owner, view->dtype, NULL));
    view->sizes[0] = clt_view_count(view);
    view->strides[0] = view->rank = 1;
    return CLT_OK;
}

clt_view clt_expanded_to(const clt_view *view, const clt_view *shape) {
    clt_view expanded = *view;
    expanded.rank = shape->rank;
    for (int dim = 0; dim < shape->rank; dim++) {
        expanded.sizes[dim] = shape->sizes[dim];
        expanded.strides[dim] = clt_broadcast_stride(view, dim, shape->rank);
    }
    return expanded;
}

clt_view clt_with_a_dim(const clt_view *view) {
    clt_view made = *view;
    if (made.rank == 0)
        clt_view_add_dim(&made, 0);
    return made;
}
