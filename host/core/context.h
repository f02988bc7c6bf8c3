/* A context's parts. It is reference-counted: the user holds it, and so does each live storage. */
#ifndef CLT_CORE_CONTEXT_H
#define CLT_CORE_CONTEXT_H

#include "core/backend.h"
#include "core/buffer_pool.h"
#include "os/threads.h"

#include <cltensor/op_table.h>

#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t launches;
    _Atomic uint64_t compiles;
    _Atomic uint64_t cache_hits;
    _Atomic uint64_t fallbacks;
    _Atomic uint64_t bytes_copied;
    _Atomic uint64_t allocations;
    _Atomic uint64_t probes;
    _Atomic uint64_t rejected_kernels;
    _Atomic uint64_t checked_ops;
} clt_counters;

/* What becomes of a kernel that fails a probe (dispatch/probe.h). Under all but the first, a kernel
 * that the driver refuses is an error. */
typedef enum {
    CLT_REPLACE_FAILED_KERNELS,
    CLT_FAIL_ON_FAILED_KERNELS,
    CLT_REPORT_FAILED_KERNELS, /* and run them all the same */
    CLT_SKIP_PROBES
} clt_probe_policy;

/* Under a hook, every storage starts out as poison, and ends with a guard of it. */
#define CLT_POISON 0xa5
#define CLT_GUARD_BYTES 4096

/* Stands between a context's calls and their work. Check mode is one. */
typedef struct clt_call_hook {
    /* Runs in place of a call that would launch kernels, with clt_call's parameters. The calls that
     * it makes itself are not hooked. */
    clt_status (*call)(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                       clt_tensor *const *outs);
    void (*close)(struct clt_call_hook *hook);
    pthread_mutex_t lock; /* recursive; held around each hooked call, and each upload */
} clt_call_hook;

struct clt_context {
    atomic_size_t references;
    const clt_backend *backend;
    struct clt_cl_device *opencl;         /* NULL on the host */
    pthread_mutex_t *_Atomic device_lock; /* its lock, which a forked child must reset */
    bool inherited;                       /* it is an OpenCL context, and this is such a child */
    LIST_ENTRY(clt_context) watched;
    bool is_meta; /* its tensors have no values */
    clt_device_info device;
    clt_kernel_choice kernels;
    clt_probe_policy probe_policy;
    void (*on_rejection)(const char *report, void *data); /* or NULL */
    void *rejection_data;
    clt_call_hook *hook; /* NULL if there is none */
    clt_counters counters;
    clt_buffer_pool pool;
    clt_processor processor;
    /* Every context can compute on the host, since OpenCL falls back to it. */
    clt_processor host_processor;
    int instruction_set; /* a clt_instruction_set (backends/cpu/loop.h) */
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

/* Makes a lock that its holder may take again, as a hook's is. */
void clt_init_recursive_lock(pthread_mutex_t *lock);

/* A context with one reference and no backend yet. */
clt_status clt_context_new(clt_context **context, int threads);
void clt_context_ref(clt_context *context);
void clt_context_unref(clt_context *context);

#endif
