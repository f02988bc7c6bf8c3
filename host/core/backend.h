/* What a backend does. The ops have checked everything by the time these are called.
 * `memory` is a pointer on the host and a cl_mem on OpenCL. Sizes and offsets here count bytes. */
#ifndef CLT_CORE_BACKEND_H
#define CLT_CORE_BACKEND_H

#include <cltensor/context.h>

struct clt_program;
struct clt_plan;
struct clt_pool_plan;
struct clt_task;

typedef struct {
    clt_status (*allocate)(clt_context *context, size_t bytes, void **memory);
    void (*free)(clt_context *context, void *memory, size_t bytes);

    /* Both are finished with data when they return. */
    clt_status (*write)(clt_context *context, void *memory, size_t offset, const void *data,
                        size_t bytes);
    clt_status (*read)(clt_context *context, void *memory, size_t offset, void *data, size_t bytes);

    /* The platform's own copy, which benchmarks measure against. */
    clt_status (*copy)(clt_context *context, void *to, void *from, size_t bytes);

    /* Returns CLT_ZERO_DIVISION, with no message, if one of the program's checks fails. */
    clt_status (*elementwise)(clt_context *context, const struct clt_program *program,
                              const struct clt_plan *plan);
    clt_status (*max_pool)(clt_context *context, const struct clt_pool_plan *plan);
    /* Returns CLT_BAD_INDEX, with no message, if the routine reports one. */
    clt_status (*task)(clt_context *context, const struct clt_task *task);
    /* The work-items in a team of the task's kernel, or 0 if the device cannot run that kernel.
     * Asked only under a GPU's profile. */
    clt_status (*team_size)(int64_t *size, clt_context *context, const struct clt_task *task,
                            size_t local_bytes);

    clt_status (*synchronize)(clt_context *context);
    void (*release_sub_buffer)(clt_context *context, void *sub_buffer);
    void (*close)(clt_context *context);
} clt_backend;

#endif
