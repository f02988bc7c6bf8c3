/* Reference-counted buffers. */
#ifndef CLT_CORE_STORAGE_H
#define CLT_CORE_STORAGE_H

#include <cltensor/tensor.h>

#include <stdatomic.h>
#include <sys/queue.h>

typedef struct clt_storage {
    atomic_size_t references;
    clt_context *context;
    void *memory;    /* NULL if bytes is 0 */
    size_t bytes;    /* that views may reach */
    size_t capacity; /* allocated; 0 for wrapped memory */
    bool read_only;
    bool is_wrapped; /* the memory is the caller's */
    void (*release)(void *owner);
    void *owner;
    LIST_ENTRY(clt_storage) peers;   /* in its size class, or in `intact` or `lost` */
    TAILQ_ENTRY(clt_storage) by_age; /* while it is in the pool */
    double pooled_at;                /* by clt_coarse_seconds_now */
} clt_storage;

clt_status clt_storage_new(clt_storage **storage, clt_context *context, size_t bytes);
clt_status clt_storage_wrap(clt_storage **storage, clt_context *context, size_t bytes,
                            const clt_host_memory *memory);
void clt_storage_unref(clt_storage *storage);

static inline void clt_storage_ref(clt_storage *storage) {
    atomic_fetch_add_explicit(&storage->references, 1, memory_order_relaxed);
}

#endif
