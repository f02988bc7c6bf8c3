/* Making tensors. */
#include "core/tensor.h"

static clt_status empty(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                        const int64_t *sizes) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(context);
    clt_view layout;
    CLT_TRY(clt_view_init(&layout, dtype, rank, sizes));
    return clt_tensor_allocate(result, context, &layout);
}

clt_status clt_empty(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                     const int64_t *sizes) {
    return CLT_PUBLIC_CALL("empty", empty(result, context, dtype, rank, sizes));
}

static clt_status empty_strided(clt_tensor **result, clt_context *context, clt_dtype dtype,
                                int rank, const int64_t *sizes, const int64_t *strides) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(context);
    clt_view view;
    size_t bytes = 0;
    CLT_TRY(clt_view_init(&view, dtype, rank, sizes));
    CLT_TRY(clt_check_rank(rank, strides, "strides"));
    CLT_TRY(clt_view_set_strides(&view, strides, &bytes));
    CLT_TRY(clt_storage_new(&view.storage, context, bytes));
    const clt_status status = clt_tensor_share(result, &view);
    if (status == CLT_OK)
        (*result)->owns_layout = true;
    clt_storage_unref(view.storage);
    return status;
}

clt_status clt_empty_strided(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                             const int64_t *sizes, const int64_t *strides) {
    return CLT_PUBLIC_CALL("empty_strided",
                           empty_strided(result, context, dtype, rank, sizes, strides));
}

static clt_status full(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                       const int64_t *sizes, clt_scalar value) {
    CLT_REQUIRE(result);
    clt_tensor *made = NULL;
    CLT_TRY(empty(&made, context, dtype, rank, sizes));
    return clt_deliver(result, made, clt_fill(made, value));
}

clt_status clt_full(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                    const int64_t *sizes, clt_scalar value) {
    return CLT_PUBLIC_CALL("full", full(result, context, dtype, rank, sizes, value));
}

static clt_status eye(clt_tensor **result, clt_context *context, clt_dtype dtype, int64_t rows,
                      int64_t columns) {
    CLT_REQUIRE(result);
    clt_tensor *made = NULL;
    clt_tensor *diagonal = NULL;
    CLT_TRY(full(&made, context, dtype, 2, (int64_t[]){rows, columns}, clt_int(0)));
    clt_status status = clt_diagonal(&diagonal, made, 0, 0, 1);
    if (status == CLT_OK)
        status = clt_fill(diagonal, clt_int(1));
    clt_release(diagonal);
    return clt_deliver(result, made, status);
}

clt_status clt_eye(clt_tensor **result, clt_context *context, clt_dtype dtype, int64_t rows,
                   int64_t columns) {
    return CLT_PUBLIC_CALL("eye", eye(result, context, dtype, rows, columns));
}

static clt_status from_data(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                            const int64_t *sizes, const void *data) {
    CLT_REQUIRE(result);
    clt_tensor *made = NULL;
    CLT_TRY(empty(&made, context, dtype, rank, sizes));
    return clt_deliver(result, made, clt_upload(made, data, clt_nbytes(made)));
}

clt_status clt_from_data(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                         const int64_t *sizes, const void *data) {
    return CLT_PUBLIC_CALL("from_data", from_data(result, context, dtype, rank, sizes, data));
}

static clt_status wrap(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                       const int64_t *sizes, const clt_host_memory *memory) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(context);
    CLT_REQUIRE(memory);
    if (!clt_is_host(context))
        return clt_fail(CLT_BAD_ARGUMENT, "the context is on %s; only the host can wrap memory",
                        context->device.id);
    clt_view view;
    CLT_TRY(clt_view_init(&view, dtype, rank, sizes));
    size_t bytes = clt_view_bytes(&view);
    if (memory->strides)
        CLT_TRY(clt_view_set_strides(&view, memory->strides, &bytes));
    if (bytes > 0)
        CLT_REQUIRE(memory->data);
    if (bytes > 0 && (uintptr_t)memory->data % clt_item_size(dtype) != 0)
        return clt_fail(CLT_BAD_ARGUMENT, "the data is not aligned to %d bytes, as %s must be",
                        clt_item_size(dtype), clt_dtype_name(dtype));
    CLT_TRY(clt_storage_wrap(&view.storage, context, bytes, memory));
    const clt_status status = clt_tensor_share(result, &view);
    if (status == CLT_OK) {
        view.storage->release = memory->release;
        view.storage->owner = memory->owner;
        (*result)->owns_layout = clt_view_is_contiguous(&view);
    }
    clt_storage_unref(view.storage);
    return status;
}

clt_status clt_wrap(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                    const int64_t *sizes, const clt_host_memory *memory) {
    return CLT_PUBLIC_CALL("wrap", wrap(result, context, dtype, rank, sizes, memory));
}
