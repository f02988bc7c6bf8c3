#include "core/storage.h"

#include "core/fork.h"
#include "core/loss.h"
#include "kernels/base/dialect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static size_t capacity_for(const clt_context *context, size_t bytes) {
    const size_t capacity = clt_capacity_for(bytes + (context->hook ? CLT_GUARD_BYTES : 0));
    return capacity < context->device.max_buffer_bytes ? capacity
                                                       : context->device.max_buffer_bytes;
}

static void destroy(clt_context *context, clt_storage *storage) {
    if (storage->capacity)
        context->backend->free(context, storage->memory, storage->capacity);
    free(storage);
}

static void destroy_surplus(clt_context *context) {
    for (clt_storage *surplus; (surplus = clt_remove_surplus_buffer(&context->pool));)
        destroy(context, surplus);
}

void clt_context_trim(clt_context *context) {
    for (clt_storage *pooled; context && (pooled = clt_remove_any_buffer(&context->pool));)
        destroy(context, pooled);
}

/* If the memory has run out, it empties the pool and tries once more. */
static clt_status allocate_memory(clt_storage *storage, clt_context *context) {
    destroy_surplus(context);
    clt_status status = context->backend->allocate(context, storage->capacity, &storage->memory);
    if (status == CLT_OUT_OF_MEMORY) {
        clt_context_trim(context);
        CLT_TRY(context->backend->synchronize(context));
        status = context->backend->allocate(context, storage->capacity, &storage->memory);
    }
    clt_count(&context->counters.allocations, status == CLT_OK);
    return status;
}

static clt_status allocate(clt_storage **storage, clt_context *context, size_t capacity) {
    clt_storage *made = calloc(1, sizeof *made);
    if (!made)
        return clt_out_of_memory(sizeof *made);
    made->capacity = capacity;
    const clt_status status = capacity ? allocate_memory(made, context) : CLT_OK;
    if (status == CLT_OK)
        *storage = made;
    else
        free(made);
    return status;
}

static void start_using(clt_storage *storage, clt_context *context, size_t bytes) {
    atomic_init(&storage->references, 1);
    storage->context = context;
    storage->bytes = bytes;
    clt_context_ref(context);
    if (context->opencl)
        clt_track_storage(storage);
}

/* An element that a kernel fails to write must not be right by luck, from the buffer's last use. */
static clt_status poison(const clt_storage *storage) {
    const size_t bytes = storage->bytes + CLT_GUARD_BYTES;
    const size_t batch = clt_smaller((int64_t)bytes, 1 << 20);
    void *pattern = malloc(batch);
    clt_status status = pattern ? CLT_OK : clt_out_of_memory(batch);
    if (pattern)
        memset(pattern, CLT_POISON, batch);
    for (size_t start = 0; start < bytes && status == CLT_OK; start += batch)
        status = storage->context->backend->write(storage->context, storage->memory, start, pattern,
                                                  bytes - start < batch ? bytes - start : batch);
    free(pattern);
    return status;
}

clt_status clt_storage_new(clt_storage **storage, clt_context *context, size_t bytes) {
    CLT_TRY(clt_require_own(context));
    if (bytes + (context->hook ? CLT_GUARD_BYTES : 0) > context->device.max_buffer_bytes)
        return clt_fail(CLT_OUT_OF_MEMORY,
                        "a tensor of %zu bytes exceeds the largest buffer on %s, %" PRIu64 " bytes",
                        bytes, context->device.id, context->device.max_buffer_bytes);
    const size_t capacity = bytes ? capacity_for(context, bytes) : 0;
    clt_storage *made = bytes ? clt_take_buffer(&context->pool, bytes, capacity) : NULL;
    clt_status status = made ? CLT_OK : allocate(&made, context, capacity);
    if (status != CLT_OK) {
        clt_return_buffer(&context->pool, NULL, bytes, capacity);
        return status;
    }
    start_using(made, context, bytes);
    status = context->hook && bytes ? poison(made) : CLT_OK;
    if (status == CLT_OK)
        *storage = made;
    else
        clt_storage_unref(made);
    return status;
}

clt_status clt_storage_wrap(clt_storage **storage, clt_context *context, size_t bytes,
                            const clt_host_memory *memory) {
    CLT_TRY(allocate(storage, context, 0));
    (*storage)->memory = bytes ? memory->data : NULL;
    (*storage)->read_only = memory->read_only;
    (*storage)->is_wrapped = true;
    start_using(*storage, context, bytes);
    return CLT_OK;
}

void clt_storage_unref(clt_storage *storage) {
    if (atomic_fetch_sub_explicit(&storage->references, 1, memory_order_acq_rel) != 1)
        return;
    clt_context *context = storage->context;
    if (context->opencl)
        clt_untrack_storage(storage);
    if (storage->release)
        storage->release(storage->owner);
    if (storage->capacity == 0)
        destroy(context, storage);
    else if (clt_return_buffer(&context->pool, storage, storage->bytes, storage->capacity))
        destroy_surplus(context);
    clt_context_unref(context);
}
