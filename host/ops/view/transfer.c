/* Copies between contexts, and to and from the caller's memory. */
#include "core/overlap.h"
#include "ops/view/views.h"
#include "program/run.h"

#include <cltensor/views.h>

#include <stdlib.h>

enum { STAGING_BYTES = 32 << 20 };

/* Copies between dense views of one layout, in contexts that are not both the host. Between two
 * devices the bytes pass through a staging buffer on the host. */
static clt_status move_bytes(const clt_view *to, const clt_view *from) {
    const size_t bytes = clt_view_bytes(from);
    if (clt_is_host(clt_view_context(from)))
        return clt_write_bytes(to, 0, clt_host_address(from), bytes);
    if (clt_is_host(clt_view_context(to)))
        return clt_read_bytes(from, 0, clt_host_address(to), bytes);

    const size_t staging_bytes = bytes < STAGING_BYTES ? bytes : STAGING_BYTES;
    void *staging = malloc(staging_bytes);
    clt_status status = staging ? CLT_OK : clt_out_of_memory(staging_bytes);
    for (size_t start = 0; start < bytes && status == CLT_OK; start += staging_bytes) {
        const size_t part = bytes - start < staging_bytes ? bytes - start : staging_bytes;
        status = clt_read_bytes(from, start, staging, part);
        if (status == CLT_OK)
            status = clt_write_bytes(to, start, staging, part);
    }
    free(staging);
    return status;
}

static clt_status receive_dense(const clt_view *to, const clt_view *from) {
    if (to->dtype == from->dtype && clt_same_shape(to, from) && clt_same_strides(to, from))
        return move_bytes(to, from);
    clt_tensor *received = NULL;
    clt_view layout = *from;
    layout.offset = 0;
    CLT_TRY(clt_tensor_allocate(&received, clt_view_context(to), &layout));
    clt_status status = move_bytes(&received->view, from);
    if (status == CLT_OK)
        status = clt_copy_view(to, &received->view);
    clt_release(received);
    return status;
}

clt_status clt_copy_anywhere(const clt_view *to, const clt_view *from) {
    clt_context *source = clt_view_context(from);
    if (source == clt_view_context(to) ||
        (clt_is_host(source) && clt_is_host(clt_view_context(to))))
        return clt_copy_view(to, from);
    if (clt_view_count(to) == 0)
        return CLT_OK;
    /* A repeated element crosses once, and is broadcast on the other side. */
    const clt_view distinct = clt_view_without_repeats(from);
    if (clt_view_is_dense(&distinct))
        return receive_dense(to, &distinct);

    clt_tensor *packed = NULL;
    CLT_TRY(clt_tensor_like(&packed, source, distinct.dtype, &distinct));
    clt_status status = clt_copy(packed, &(clt_tensor){.view = distinct});
    if (status == CLT_OK)
        status = receive_dense(to, &packed->view);
    clt_release(packed);
    return status;
}

static clt_status duplicate(clt_tensor **result, const clt_tensor *tensor, clt_context *context) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(tensor);
    CLT_REQUIRE(context);
    if (context == clt_context_of(tensor))
        return clt_cast(result, tensor, tensor->view.dtype);
    clt_tensor *made = NULL;
    CLT_TRY(clt_tensor_like(&made, context, tensor->view.dtype, &tensor->view));
    return clt_deliver(result, made, clt_copy(made, tensor));
}

clt_status clt_to_context(clt_tensor **result, const clt_tensor *tensor, clt_context *context) {
    return CLT_PUBLIC_CALL("to_context", duplicate(result, tensor, context));
}

static clt_status check_host_data(const clt_tensor *tensor, const void *data, size_t bytes) {
    CLT_REQUIRE(tensor);
    const clt_view *view = &tensor->view;
    if (bytes != clt_view_bytes(view))
        return clt_fail(CLT_BAD_SHAPE, "the data has %zu bytes, but %s %s has %zu", bytes,
                        clt_dtype_name(view->dtype), clt_view_shape(view).text,
                        clt_view_bytes(view));
    if (bytes > 0)
        CLT_REQUIRE(data);
    return CLT_OK;
}

static clt_status upload(clt_tensor *tensor, const void *data, size_t bytes) {
    CLT_TRY(check_host_data(tensor, data, bytes));
    const clt_view *view = &tensor->view;
    CLT_TRY(clt_check_writable(view, "the tensor"));
    if (clt_view_is_contiguous(view))
        return bytes ? clt_write_bytes(view, 0, data, bytes) : CLT_OK;
    clt_tensor *packed = NULL;
    CLT_TRY(clt_empty(&packed, clt_view_context(view), view->dtype, view->rank, view->sizes));
    clt_status status = clt_write_bytes(&packed->view, 0, data, bytes);
    if (status == CLT_OK)
        status = clt_copy(tensor, packed);
    clt_release(packed);
    return status;
}

clt_status clt_upload(clt_tensor *tensor, const void *data, size_t bytes) {
    return CLT_PUBLIC_CALL("upload", upload(tensor, data, bytes));
}

static clt_status download(const clt_tensor *tensor, void *data, size_t bytes) {
    CLT_TRY(check_host_data(tensor, data, bytes));
    clt_tensor *packed = NULL;
    CLT_TRY(clt_contiguous(&packed, tensor));
    const clt_status status = bytes ? clt_read_bytes(&packed->view, 0, data, bytes) : CLT_OK;
    clt_release(packed);
    return status;
}

clt_status clt_download(const clt_tensor *tensor, void *data, size_t bytes) {
    return CLT_PUBLIC_CALL("download", download(tensor, data, bytes));
}

static clt_status item(clt_scalar *value, const clt_tensor *tensor) {
    CLT_REQUIRE(value);
    CLT_REQUIRE(tensor);
    const clt_view *view = &tensor->view;
    if (clt_view_count(view) != 1)
        return clt_fail(CLT_BAD_SHAPE, "the tensor %s does not have exactly one element",
                        clt_view_shape(view).text);
    clt_value element;
    CLT_TRY(clt_read_bytes(view, 0, &element, (size_t)clt_item_size(view->dtype)));
    *value = clt_scalar_at(&element, 0, view->dtype);
    return CLT_OK;
}

clt_status clt_item(clt_scalar *value, const clt_tensor *tensor) {
    return CLT_PUBLIC_CALL("item", item(value, tensor));
}
