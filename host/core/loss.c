#include "core/loss.h"

void clt_track_storage(clt_storage *storage) {
    clt_buffer_pool *pool = &storage->context->pool;
    pthread_mutex_lock(&pool->lock);
    LIST_INSERT_HEAD(&pool->intact, storage, peers);
    pthread_mutex_unlock(&pool->lock);
}

void clt_untrack_storage(clt_storage *storage) {
    clt_buffer_pool *pool = &storage->context->pool;
    pthread_mutex_lock(&pool->lock);
    LIST_REMOVE(storage, peers);
    atomic_store_explicit(&pool->has_lost, !LIST_EMPTY(&pool->lost), memory_order_relaxed);
    pthread_mutex_unlock(&pool->lock);
}

void clt_lose_memory(clt_context *context, const void *memory) {
    clt_buffer_pool *pool = &context->pool;
    pthread_mutex_lock(&pool->lock);
    for (clt_storage *each = LIST_FIRST(&pool->intact), *next = NULL; each; each = next) {
        next = LIST_NEXT(each, peers);
        if (each->memory == memory) {
            LIST_REMOVE(each, peers);
            LIST_INSERT_HEAD(&pool->lost, each, peers);
            pool->has_lost = true;
        }
    }
    pthread_mutex_unlock(&pool->lock);
}

bool clt_memory_is_lost(clt_context *context, const void *memory) {
    clt_buffer_pool *pool = &context->pool;
    if (!pool->has_lost)
        return false;
    pthread_mutex_lock(&pool->lock);
    const clt_storage *each = LIST_FIRST(&pool->lost);
    while (each && each->memory != memory)
        each = LIST_NEXT(each, peers);
    pthread_mutex_unlock(&pool->lock);
    return each != NULL;
}
