/* Reference-counted buffers, and the pool that keeps freed ones for reuse. */
#ifndef CLT_CORE_STORAGE_H
#define CLT_CORE_STORAGE_H

#include <cltensor/tensor.h>

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct clt_storage {
    atomic_size_t references;
    clt_context *context;
    void *memory;    /* NULL if bytes is 0 */
    size_t bytes;    /* that views may reach */
    size_t capacity; /* allocated; 0 for wrapped memory */
    bool read_only;
    void (*release)(void *owner);
    void *owner;
    LIST_ENTRY(clt_storage) peers;   /* in one of by_size, sound and lost */
    TAILQ_ENTRY(clt_storage) by_age; /* while it is in the pool */
} clt_storage;

/* Eight size classes per power of two, so a buffer wastes at most an eighth. */
#define CLT_SIZE_CLASSES (64 * 8)

typedef struct {
    pthread_mutex_t lock;
    size_t limit;
    size_t bytes_pooled;
    size_t bytes_live;
    size_t bytes_peak;
    TAILQ_HEAD(, clt_storage) oldest_first;
    LIST_HEAD(, clt_storage) by_size[CLT_SIZE_CLASSES];
    LIST_HEAD(, clt_storage) sound, lost; /* a device's live storage; see loss.h */
    atomic_bool has_lost;
} clt_buffer_pool;

void clt_pool_init(clt_buffer_pool *pool);

clt_status clt_storage_new(clt_storage **storage, clt_context *context, size_t bytes);
clt_status clt_storage_wrap(clt_storage **storage, clt_context *context, size_t bytes,
                            const clt_host_memory *memory);
void clt_storage_unref(clt_storage *storage);

static inline void clt_storage_ref(clt_storage *storage) {
    atomic_fetch_add_explicit(&storage->references, 1, memory_order_relaxed);
}

#endif
