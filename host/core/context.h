/* A context's parts. It is reference-counted: the user holds it, and so does each live storage. */
#ifndef CLT_CORE_CONTEXT_H
#define CLT_CORE_CONTEXT_H

#include "core/backend.h"
#include "core/buffer_pool.h"
#include "core/threads.h"

#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t launches;
    _Atomic uint64_t compiles;
    _Atomic uint64_t cache_hits;
    _Atomic uint64_t fallbacks;
    _Atomic uint64_t bytes_copied;
    _Atomic uint64_t allocations;
} clt_counters;

/* Check mode's state. There, every storage starts out as poison, and ends with a guard of it. */
#define CLT_POISON 0xa5
#define CLT_GUARD_BYTES 4096

typedef struct {
    pthread_mutex_t lock; /* recursive; held around each checked call, and each upload */
    clt_context *reference;
    int cases_left;
    char case_dir[3072];
} clt_checker;

struct clt_context {
    atomic_size_t references;
    const clt_backend *backend;
    struct clt_cl_device *opencl;         /* NULL on the host */
    pthread_mutex_t *_Atomic device_lock; /* its lock, which a forked child must reset */
    bool inherited;                       /* it is an OpenCL context, and this is such a child */
    LIST_ENTRY(clt_context) watched;
    clt_device_info device;
    clt_kernel_choice kernels;
    clt_checker *checker; /* NULL unless check mode is on */
    clt_counters counters;
    clt_buffer_pool pool;
    /* Every context can compute on the host, since OpenCL falls back to it. */
    const struct clt_cpu_loops *loops;
    size_t host_cache_bytes;
    clt_threads threads;
};

/* Set while this thread is inside clt_warm_up. */
extern _Thread_local bool clt_warming_up;

static inline void clt_count(_Atomic uint64_t *counter, uint64_t amount) {
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

static inline bool clt_is_host(const clt_context *context) {
    return context->device.kind == CLT_DEVICE_HOST;
}

/* A context with one reference and no backend yet. */
clt_status clt_context_new(clt_context **context, int threads);
void clt_context_ref(clt_context *context);
void clt_context_unref(clt_context *context);

#endif
