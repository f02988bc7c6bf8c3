#include "core/storage.h"

#include "core/fork.h"
#include "core/loss.h"
#include "kernels/dialect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_BUFFER = 256 };

typedef struct {
    int index;
    size_t capacity;
} size_class;

static size_class size_class_of(const clt_context *context, size_t bytes) {
    bytes += context->checker ? CLT_GUARD_BYTES : 0;
    const size_t last = (bytes < SMALLEST_BUFFER ? SMALLEST_BUFFER : bytes) - 1;
    const int shift = 63 - __builtin_clzll(last) - 3;
    return (size_class){shift * 8 + (int)((last >> shift) & 7), ((last >> shift) + 1) << shift};
}

void clt_pool_init(clt_buffer_pool *pool) {
    pthread_mutex_init(&pool->lock, NULL);
    TAILQ_INIT(&pool->oldest_first);
}

/* The caller holds the lock. */
static void remove_from_pool(clt_buffer_pool *pool, clt_storage *storage) {
    LIST_REMOVE(storage, peers);
    TAILQ_REMOVE(&pool->oldest_first, storage, by_age);
    pool->bytes_pooled -= storage->capacity;
}

static void destroy(clt_context *context, clt_storage *storage) {
    if (storage->capacity)
        context->backend->free(context, storage->memory, storage->capacity);
    free(storage);
}

/* Frees the oldest buffers until the pool holds at most `keep` bytes. */
static void shrink_pool(clt_context *context, size_t keep) {
    clt_buffer_pool *pool = &context->pool;
    for (;;) {
        pthread_mutex_lock(&pool->lock);
        clt_storage *oldest = pool->bytes_pooled > keep ? TAILQ_FIRST(&pool->oldest_first) : NULL;
        if (oldest)
            remove_from_pool(pool, oldest); /* NOLINT(clang-analyzer-unix.Malloc): it is unlinked */
        pthread_mutex_unlock(&pool->lock);
        if (!oldest)
            return;
        destroy(context, oldest);
    }
}

void clt_context_trim(clt_context *context) {
    if (context)
        shrink_pool(context, 0);
}

/* Counts the bytes as live, and returns a pooled buffer for them if there is one. */
static clt_storage *reserve(clt_context *context, size_t bytes) {
    clt_buffer_pool *pool = &context->pool;
    pthread_mutex_lock(&pool->lock);
    clt_storage *storage = LIST_FIRST(&pool->by_size[size_class_of(context, bytes).index]);
    if (storage)
        remove_from_pool(pool, storage);
    pool->bytes_live += bytes;
    if (pool->bytes_live > pool->bytes_peak)
        pool->bytes_peak = pool->bytes_live;
    pthread_mutex_unlock(&pool->lock);
    return storage;
}

/* Undoes reserve(), and pools the storage if there is one and it fits. */
static void give_back(clt_context *context, clt_storage *storage, size_t bytes) {
    clt_buffer_pool *pool = &context->pool;
    const bool keep = storage && storage->capacity <= pool->limit;
    pthread_mutex_lock(&pool->lock);
    pool->bytes_live -= bytes;
    if (keep) {
        LIST_INSERT_HEAD(&pool->by_size[size_class_of(context, bytes).index], storage, peers);
        TAILQ_INSERT_TAIL(&pool->oldest_first, storage, by_age);
        pool->bytes_pooled += storage->capacity;
    }
    const bool overfull = pool->bytes_pooled > pool->limit;
    pthread_mutex_unlock(&pool->lock);
    if (overfull)
        shrink_pool(context, pool->limit);
    if (storage && !keep)
        destroy(context, storage);
}

static clt_status allocate(clt_storage **storage, clt_context *context, size_t bytes) {
    clt_storage *made = calloc(1, sizeof *made);
    if (!made)
        return clt_out_of_memory(sizeof *made);
    clt_status status = CLT_OK;
    if (bytes > 0) {
        made->capacity = size_class_of(context, bytes).capacity;
        if (made->capacity > context->device.max_buffer_bytes)
            made->capacity = context->device.max_buffer_bytes;
        status = context->backend->allocate(context, made->capacity, &made->memory);
        if (status == CLT_OUT_OF_MEMORY) {
            shrink_pool(context, 0);
            status = context->backend->synchronize(context);
            if (status == CLT_OK)
                status = context->backend->allocate(context, made->capacity, &made->memory);
        }
        clt_count(&context->counters.allocations, status == CLT_OK);
    }
    if (status == CLT_OK)
        *storage = made;
    else
        free(made);
    return status;
}

static void bring_to_life(clt_storage *storage, clt_context *context, size_t bytes) {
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
    if (bytes + (context->checker ? CLT_GUARD_BYTES : 0) > context->device.max_buffer_bytes)
        return clt_fail(CLT_OUT_OF_MEMORY,
                        "a tensor of %zu bytes exceeds the largest buffer on %s, %" PRIu64 " bytes",
                        bytes, context->device.id, context->device.max_buffer_bytes);
    clt_storage *made = bytes ? reserve(context, bytes) : NULL;
    clt_status status = made ? CLT_OK : allocate(&made, context, bytes);
    if (status != CLT_OK) {
        give_back(context, NULL, bytes);
        return status;
    }
    bring_to_life(made, context, bytes);
    status = context->checker && bytes ? poison(made) : CLT_OK;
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
    bring_to_life(*storage, context, bytes);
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
    if (storage->capacity)
        give_back(context, storage, storage->bytes);
    else
        destroy(context, storage);
    clt_context_unref(context);
}
