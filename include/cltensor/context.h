/* Devices and contexts. A context may be used from several threads at once.
 *
 * A later release takes new fields out of each struct's `reserved`, so that programs which were
 * built before it keep working. */
#ifndef CLTENSOR_CONTEXT_H
#define CLTENSOR_CONTEXT_H

#include <cltensor/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct clt_context clt_context;

typedef enum { CLT_DEVICE_HOST, CLT_DEVICE_CPU, CLT_DEVICE_GPU, CLT_DEVICE_OTHER } clt_device_kind;

/* "host", "cpu", "gpu" or "other". NULL if kind is not a kind. */
CLT_API const char *clt_device_kind_name(clt_device_kind kind);

/* The shape of the OpenCL kernels. Results are the same under every profile. The cpu profile needs
 * PoCL or Intel's CPU runtime, and any other driver gets the gpu profile in its place. */
typedef enum {
    CLT_PROFILE_DEFAULT, /* $CLT_PROFILE, else the one that suits the device */
    CLT_PROFILE_CPU,     /* a few work-items, each looping over cache-sized tiles */
    CLT_PROFILE_GPU,     /* coalesced 16-byte accesses, pinned transfers, 512-byte alignment */
    CLT_PROFILE_MOBILE   /* gpu, with no float64, inexact division and groups of at most 256 */
} clt_profile;

/* "default", "cpu", "gpu" or "mobile". NULL if profile is not a profile. */
CLT_API const char *clt_profile_name(clt_profile profile);

typedef struct {
    char id[24];      /* "host" or "opencl:N", as the options take it; or "adopted:N" */
    char name[128];   /* the host's name includes the instruction set in use */
    char driver[128]; /* platform and driver version; empty for the host */
    clt_device_kind kind;
    clt_profile profile; /* CLT_PROFILE_DEFAULT for the host */
    int compute_units;   /* threads, for the host */
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    size_t alignment;    /* of a sub-buffer's origin, in bytes */
    bool float64;        /* if not, float64 ops run on the host and count as fallbacks */
    bool denormals;      /* if not, float32 denormals flush to zero and results can differ */
    bool exact_division; /* if not, kernels refine each quotient */
    bool integrated;     /* it is a GPU that shares the host's memory */
    /* Why the library cannot run on it, or NULL if it can. The text lives as long as the process.
     */
    const char *unusable;
    uint64_t reserved[16];
} clt_device_info;

/* Describes the host, then each OpenCL device. Fills at most capacity entries, and sets *count to
 * the number of devices. Having no OpenCL platform is not an error. */
CLT_API clt_status clt_list_devices(clt_device_info *devices, size_t capacity, size_t *count);

/* Which code runs an op. Results are the same for all three; tests force the last two. */
typedef enum {
    CLT_KERNELS_AUTO,       /* on OpenCL, specialise once an op is large or frequent */
    CLT_KERNELS_REFERENCE,  /* the simplest general loops, on the host and on OpenCL */
    CLT_KERNELS_SPECIALIZED /* on OpenCL, compile the tuned kernel even for one element */
} clt_kernel_choice;

/* Zero values are the defaults. */
typedef struct {
    /* "host" or "cpu", "opencl" (the best one), "opencl:N", "gpu", or "auto" (a GPU, else the
     * host). Default: $CLT_DEVICE, else "auto". The host makes no OpenCL call. */
    const char *device;
    clt_profile profile;
    /* Host threads. Default: $CLT_THREADS, else the CPUs that the process may use. */
    int threads;
    /* Where compiled kernels are kept; "" keeps none. Default: $CLT_CACHE_DIR, else cltensor
     * under $XDG_CACHE_HOME or ~/.cache. */
    const char *cache_dir;
    /* The most memory kept in freed buffers. Default: 64 MiB, and more while the program reuses it,
     * up to 4 GiB or an eighth of what the device or the process may use. */
    size_t pool_bytes;
    clt_kernel_choice kernels;
    /* The host's instruction set: "baseline", "avx2" or "avx512". Default: the best it has. */
    const char *isa;
    /* Check mode (check.h); also on if $CLT_CHECK is 1. It makes "auto" mean "opencl", and fails
     * without an OpenCL device. Under $CLT_CHECK, a context that asks for "host" is left unchecked.
     */
    bool check;
    /* Each kernel runs on seeded data before its first use. If it differs from the host there, or
     * the driver refuses it, it is rejected, and a simpler kernel or the host does its work. This
     * function is then called with a report, inside the op. It must not call the library. */
    void (*on_rejection)(const char *report, void *data);
    void *rejection_data;
    /* A rejected kernel is an error instead: CLT_MISMATCH if it is wrong, and CLT_DEVICE_ERROR if
     * the driver refuses it. Also on if $CLT_STRICT is 1. */
    bool strict;
    /* Runs every kernel unprobed, to show the device as it is. Check mode runs every kernel too; if
     * it is also strict, it probes them and reports those that fail. */
    bool skip_probes;
    uint64_t reserved[13]; /* must be zero */
} clt_context_options;

/* options may be NULL. On OpenCL this compiles the core kernels, or loads them from the cache. */
CLT_API clt_status clt_context_create(clt_context **context, const clt_context_options *options);

/* The context of tensors that have a shape, a dtype and strides, but no values, like those on
 * PyTorch's meta device. Ops on them check their arguments and give such tensors, with no other
 * work. Reading one is CLT_UNSUPPORTED. The context lives as long as the process. */
CLT_API clt_context *clt_meta_context(void);

/* Waits for queued work and gives up the caller's reference. The context lives on until its last
 * tensor is released. Accepts NULL. Do not call it from atexit: drivers may be gone by then. */
CLT_API void clt_context_release(clt_context *context);

/* The device as this context sees it, after the profile's limits. Valid while the context lives. */
CLT_API const clt_device_info *clt_context_device(const clt_context *context);

/* Waits for queued ops, and reports a kernel's failure unless another call has. Reading a tensor
 * waits too. */
CLT_API clt_status clt_synchronize(clt_context *context);

/* Returns the buffer pool's memory to the system. */
CLT_API void clt_context_trim(clt_context *context);

typedef struct {
    uint64_t launches;         /* kernels enqueued, or loops run on the host */
    uint64_t compiles;         /* OpenCL programs built from source */
    uint64_t cache_hits;       /* OpenCL programs loaded from the disk cache */
    uint64_t fallbacks;        /* ops that the device could not run and the host ran */
    uint64_t bytes_copied;     /* by uploads, downloads, copies between contexts and fallbacks */
    uint64_t allocations;      /* buffers that came from the system rather than from the pool */
    uint64_t bytes_live;       /* in tensors now */
    uint64_t bytes_peak;       /* the highest bytes_live so far */
    uint64_t bytes_pooled;     /* in freed buffers kept for reuse */
    uint64_t probes;           /* launches that tested a kernel; they count in nothing above */
    uint64_t rejected_kernels; /* that failed a probe, or that the driver refused */
    uint64_t checked_ops;      /* that ran on the device in check mode, and agreed with the host */
    uint64_t reserved[20];
} clt_stats;

/* All zeros for a NULL context. */
CLT_API clt_stats clt_context_stats(clt_context *context);

/* Measures the device's copy rate, in bytes read plus written per second, for a copy that touches
 * footprint bytes in all. It is the best of the driver's copy, the library's own and, for a device
 * that is the CPU, the host's. Takes at least a few milliseconds. */
CLT_API clt_status clt_measure_copy_rate(double *bytes_per_second, clt_context *context,
                                         size_t footprint);

#endif
