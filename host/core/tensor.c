#include "core/tensor.h"

#include <stdlib.h>

static void release_member(clt_membership *membership) {
    clt_release((clt_tensor *)((char *)membership - offsetof(clt_tensor, membership)));
}

clt_status clt_tensor_share(clt_tensor **tensor, const clt_view *view) {
    clt_tensor *made = malloc(sizeof *made);
    if (!made)
        return clt_out_of_memory(sizeof *made);
    made->view = *view;
    made->resize_mode = CLT_RESIZE_STATIC;
    made->owns_layout = false;
    made->sub_buffer = NULL;
    clt_join_scope(&made->membership, release_member);
    clt_storage_ref(view->storage);
    *tensor = made;
    return CLT_OK;
}

clt_status clt_tensor_allocate(clt_tensor **tensor, clt_context *context, const clt_view *layout) {
    clt_view view = *layout;
    CLT_TRY(clt_storage_new(&view.storage, context, clt_view_bytes(&view)));
    const clt_status status = clt_tensor_share(tensor, &view);
    if (status == CLT_OK)
        (*tensor)->owns_layout = true;
    clt_storage_unref(view.storage);
    return status;
}

clt_status clt_tensor_like(clt_tensor **tensor, clt_context *context, clt_dtype dtype,
                           const clt_view *view) {
    clt_view layout;
    CLT_TRY(clt_view_init(&layout, dtype, view->rank, view->sizes));
    clt_view_pack_like(&layout, &view, 1);
    return clt_tensor_allocate(tensor, context, &layout);
}

clt_status clt_deliver(clt_tensor **result, clt_tensor *tensor, clt_status status) {
    if (status == CLT_OK)
        *result = tensor;
    else
        clt_release(tensor);
    return status;
}

clt_status clt_write_bytes(const clt_view *to, size_t start, const void *data, size_t bytes) {
    clt_context *context = clt_view_context(to);
    clt_count(&context->counters.bytes_copied, bytes);
    if (context->hook) /* or another thread's check would take this for a stray write */
        pthread_mutex_lock(&context->hook->lock);
    const clt_status status = context->backend->write(
        context, to->storage->memory, clt_view_byte_offset(to) + start, data, bytes);
    if (context->hook)
        pthread_mutex_unlock(&context->hook->lock);
    return status;
}

clt_status clt_read_bytes(const clt_view *from, size_t start, void *data, size_t bytes) {
    clt_context *context = clt_view_context(from);
    clt_count(&context->counters.bytes_copied, bytes);
    return context->backend->read(context, from->storage->memory,
                                  clt_view_byte_offset(from) + start, data, bytes);
}

void clt_release(clt_tensor *tensor) {
    if (!tensor)
        return;
    clt_context *context = clt_context_of(tensor);
    clt_leave_scope(&tensor->membership);
    if (tensor->sub_buffer)
        context->backend->release_sub_buffer(context, tensor->sub_buffer);
    clt_storage_unref(tensor->view.storage);
    free(tensor);
}

clt_context *clt_context_of(const clt_tensor *tensor) {
    return tensor ? clt_view_context(&tensor->view) : NULL;
}

clt_dtype clt_dtype_of(const clt_tensor *tensor) {
    return tensor ? tensor->view.dtype : CLT_DTYPE_COUNT;
}

int clt_rank(const clt_tensor *tensor) {
    return tensor ? tensor->view.rank : 0;
}

const int64_t *clt_sizes(const clt_tensor *tensor) {
    return tensor ? tensor->view.sizes : NULL;
}

const int64_t *clt_strides(const clt_tensor *tensor) {
    return tensor ? tensor->view.strides : NULL;
}

int64_t clt_storage_offset(const clt_tensor *tensor) {
    return tensor ? tensor->view.offset : 0;
}

int64_t clt_numel(const clt_tensor *tensor) {
    return tensor ? clt_view_count(&tensor->view) : 0;
}

size_t clt_nbytes(const clt_tensor *tensor) {
    return tensor ? clt_view_bytes(&tensor->view) : 0;
}

bool clt_is_contiguous(const clt_tensor *tensor) {
    return tensor && clt_view_is_contiguous(&tensor->view);
}

bool clt_is_read_only(const clt_tensor *tensor) {
    return tensor && tensor->view.storage->read_only;
}

static clt_status set_resize_mode(clt_tensor *tensor, clt_resize_mode mode) {
    CLT_REQUIRE(tensor);
    if ((unsigned)mode > CLT_RESIZE_IF_EMPTY)
        return clt_fail(CLT_BAD_ARGUMENT, "%d is not a resize mode", (int)mode);
    if (!tensor->owns_layout && (mode == CLT_RESIZE_BOUNDED || mode == CLT_RESIZE_UNBOUNDED))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "a view, or memory that is wrapped with gaps, cannot be resized");
    if (tensor->view.storage->is_wrapped && mode == CLT_RESIZE_UNBOUNDED)
        return clt_fail(CLT_BAD_ARGUMENT, "wrapped memory cannot grow; use CLT_RESIZE_BOUNDED");
    tensor->resize_mode = mode;
    return CLT_OK;
}

clt_status clt_set_resize_mode(clt_tensor *tensor, clt_resize_mode mode) {
    /* This uses no floats, and Python calls it for every out, so it spares CLT_PUBLIC_CALL's cost.
     */
    return clt_named("set_resize_mode", set_resize_mode(tensor, mode));
}

static clt_status find_data(void **data, const clt_tensor *tensor) {
    CLT_REQUIRE(data);
    CLT_REQUIRE(tensor);
    const clt_view *view = &tensor->view;
    if (clt_view_context(view)->is_meta)
        return clt_fail(CLT_UNSUPPORTED, "a meta tensor has no values, and so no address");
    if (!clt_is_host(clt_view_context(view)))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "the tensor is on %s; download it, or copy it to the host",
                        clt_view_context(view)->device.id);
    *data = clt_view_count(view) ? clt_host_address(view) : NULL;
    return CLT_OK;
}

clt_status clt_data(void **data, const clt_tensor *tensor) {
    return CLT_PUBLIC_CALL("data", find_data(data, tensor));
}
