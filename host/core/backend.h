/* What a backend does. The ops have checked everything by the time these are called.
 * `memory` is a pointer on the host and a cl_mem on OpenCL. Sizes and offsets here count bytes. */
#ifndef CLT_CORE_BACKEND_H
#define CLT_CORE_BACKEND_H

#include <cltensor/context.h>

struct clt_launch;

/* The kinds of processor that a kernel can have a form for, as bits. */
enum {
    CLT_ON_HOST = 1 << 0,
    CLT_ON_CPU_DEVICE = 1 << 1, /* an OpenCL device under the cpu profile */
    CLT_ON_GPU = 1 << 2,        /* one under any other profile */
    CLT_ON_CPU = CLT_ON_HOST | CLT_ON_CPU_DEVICE,
    CLT_ON_DEVICE = CLT_ON_CPU_DEVICE | CLT_ON_GPU,
    CLT_ON_ANY = CLT_ON_HOST | CLT_ON_DEVICE,
};

/* What a form's plan knows of the processor that would run it. */
typedef struct {
    unsigned kind;
    int64_t busy_items;     /* enough items of work to keep a CPU's cores busy */
    size_t cache_bytes;     /* of a CPU's last level */
    size_t group_size;      /* the most work-items in a GPU's work-group */
    size_t local_bytes;     /* of local memory for one of those */
    bool is_real_gpu;       /* rather than a CPU under a GPU's profile */
    bool has_few_registers; /* about 128 words for a work-item, where others have 256 */
    int shuffle_width;      /* the fewest work-items in a sub-group, or 0 if it has no shuffles */
} clt_processor;

typedef struct {
    clt_status (*allocate)(clt_context *context, size_t bytes, void **memory);
    void (*free)(clt_context *context, void *memory, size_t bytes);

    /* Both are finished with data when they return. */
    clt_status (*write)(clt_context *context, void *memory, size_t offset, const void *data,
                        size_t bytes);
    clt_status (*read)(clt_context *context, void *memory, size_t offset, void *data, size_t bytes);

    /* The platform's own copy, which benchmarks measure against. */
    clt_status (*copy)(clt_context *context, void *to, void *from, size_t bytes);

    /* Runs a kernel, or queues it. Every kernel comes through here (dispatch/launch.h). */
    clt_status (*launch)(const struct clt_launch *launch);

    clt_status (*synchronize)(clt_context *context);
    void (*release_sub_buffer)(clt_context *context, void *sub_buffer);
    void (*close)(clt_context *context);
} clt_backend;

#endif
