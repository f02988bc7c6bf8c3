/* Keeps freed buffers for reuse, and counts the bytes in use.
 *
 * A small allowance is always kept. The pool holds more only for a program that has shown a use for
 * it, by asking again for a size that the pool had to drop. It gives that up again once the buffers
 * lie unused. */
#ifndef CLT_CORE_BUFFER_POOL_H
#define CLT_CORE_BUFFER_POOL_H

#include "core/storage.h"

#include <pthread.h>

/* Eight size classes per power of two, so a buffer wastes at most an eighth. */
#define CLT_SIZE_CLASSES (64 * 8)

typedef struct {
    LIST_HEAD(, clt_storage) buffers;
    /* Of the last buffer that was dropped for want of room: when, and bytes_dropped just after. */
    double dropped_at;
    uint64_t bytes_dropped_then;
} clt_size_class;

typedef struct {
    pthread_mutex_t lock;
    size_t allowance; /* pooled bytes that need no proof of reuse */
    size_t limit;     /* on pooled bytes */
    size_t footprint; /* the capacity, in use and pooled, that would have served every reuse */
    size_t capacity_in_use;
    size_t bytes_pooled;
    size_t bytes_live;
    size_t bytes_peak;
    uint64_t bytes_dropped;
    TAILQ_HEAD(, clt_storage) oldest_first;
    clt_size_class classes[CLT_SIZE_CLASSES];
    LIST_HEAD(, clt_storage) intact, lost; /* a device's live storage; see loss.h */
    atomic_bool has_lost;
} clt_buffer_pool;

void clt_init_buffer_pool(clt_buffer_pool *pool);

/* A pool of fixed_bytes, or if that is 0, one that adapts within a share of usable_memory. */
void clt_size_buffer_pool(clt_buffer_pool *pool, size_t fixed_bytes, uint64_t usable_memory);

/* The size of the class that holds this many bytes, which is not 0. */
size_t clt_capacity_for(size_t bytes);

/* Counts `bytes` of a buffer of this capacity as live. Returns a pooled buffer for them, or NULL if
 * the caller must allocate one. */
clt_storage *clt_take_buffer(clt_buffer_pool *pool, size_t bytes, size_t capacity);

/* Undoes that, and pools the storage unless it is NULL. Returns whether there is now a surplus. */
bool clt_return_buffer(clt_buffer_pool *pool, clt_storage *storage, size_t bytes, size_t capacity);

/* These remove a buffer for the caller to destroy, and return NULL if there is no such buffer. */
clt_storage *clt_remove_surplus_buffer(clt_buffer_pool *pool);
clt_storage *clt_remove_any_buffer(clt_buffer_pool *pool);

#endif
