#include "core/context.h"

#include "core/fork.h"

#include <stdlib.h>

_Thread_local bool clt_warming_up;

void clt_init_recursive_lock(pthread_mutex_t *lock) {
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &recursive);
}

clt_status clt_context_new(clt_context **context, int threads) {
    clt_context *made = calloc(1, sizeof *made);
    if (!made)
        return clt_out_of_memory(sizeof *made);
    made->references = 1;
    clt_init_buffer_pool(&made->pool);
    clt_threads_init(&made->threads, threads);
    const clt_status status = clt_watch_for_fork(made);
    if (status == CLT_OK)
        *context = made;
    else
        free(made);
    return status;
}

void clt_context_ref(clt_context *context) {
    atomic_fetch_add_explicit(&context->references, 1, memory_order_relaxed);
}

void clt_context_unref(clt_context *context) {
    if (atomic_fetch_sub_explicit(&context->references, 1, memory_order_acq_rel) != 1)
        return;
    clt_stop_watching(context);
    clt_context_trim(context);
    if (context->backend)
        context->backend->close(context);
    if (context->hook)
        context->hook->close(context->hook);
    clt_threads_destroy(&context->threads);
    pthread_mutex_destroy(&context->pool.lock);
    free(context);
}

void clt_context_release(clt_context *context) {
    if (!context)
        return;
    (void)context->backend->synchronize(context);
    clt_context_unref(context);
}

const clt_device_info *clt_context_device(const clt_context *context) {
    return context ? &context->device : NULL;
}

clt_status clt_synchronize(clt_context *context) {
    if (!context)
        return clt_fail(CLT_BAD_ARGUMENT, "synchronize: context is NULL");
    return CLT_PUBLIC_CALL("synchronize", context->backend->synchronize(context));
}

clt_stats clt_context_stats(clt_context *context) {
    if (!context)
        return (clt_stats){0};
    pthread_mutex_lock(&context->pool.lock);
    const clt_stats stats = {
        .launches = context->counters.launches,
        .compiles = context->counters.compiles,
        .cache_hits = context->counters.cache_hits,
        .fallbacks = context->counters.fallbacks,
        .bytes_copied = context->counters.bytes_copied,
        .allocations = context->counters.allocations,
        .probes = context->counters.probes,
        .rejected_kernels = context->counters.rejected_kernels,
        .checked_ops = context->counters.checked_ops,
        .bytes_live = context->pool.bytes_live,
        .bytes_peak = context->pool.bytes_peak,
        .bytes_pooled = context->pool.bytes_pooled,
    };
    pthread_mutex_unlock(&context->pool.lock);
    return stats;
}
