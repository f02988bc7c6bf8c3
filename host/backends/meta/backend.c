/* The backend of tensors that have no values. It allocates nothing and runs nothing. */
#include "base/error.h"
#include "core/context.h"
#include "core/fork.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static clt_status allocate(clt_context *context, size_t bytes, void **memory) {
    *memory = NULL;
    return CLT_OK;
}

static void free_memory(clt_context *context, void *memory, size_t bytes) {}

static clt_status write_memory(clt_context *context, void *memory, size_t offset, const void *data,
                               size_t bytes) {
    return CLT_OK;
}

static clt_status read_memory(clt_context *context, void *memory, size_t offset, void *data,
                              size_t bytes) {
    return clt_fail(CLT_UNSUPPORTED, "this needs a tensor's values, and a meta tensor has none");
}

static clt_status copy_memory(clt_context *context, void *to, void *from, size_t bytes) {
    return read_memory(context, from, 0, to, bytes);
}

static clt_status skip_launch(const struct clt_launch *launch) {
    return CLT_OK;
}

static clt_status synchronize(clt_context *context) {
    return CLT_OK;
}

/* NOLINTEND(misc-unused-parameters) */

static const clt_backend meta_backend = {
    .allocate = allocate,
    .free = free_memory,
    .write = write_memory,
    .read = read_memory,
    .copy = copy_memory,
    .launch = skip_launch,
    .synchronize = synchronize,
};

static clt_context meta;

static void open_meta(void) {
    meta.references = SIZE_MAX / 2; /* so that no release ends it */
    meta.backend = &meta_backend;
    meta.is_meta = true;
    meta.device = (clt_device_info){.id = "meta",
                                    .name = "shapes alone",
                                    .kind = CLT_DEVICE_OTHER,
                                    .compute_units = 1,
                                    .max_buffer_bytes = INT64_MAX,
                                    .float64 = true};
    clt_init_buffer_pool(&meta.pool);
    clt_threads_init(&meta.threads, 1);
    (void)clt_watch_for_fork(&meta); /* it fails only if no other context can be made either */
}

clt_context *clt_meta_context(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_meta);
    return &meta;
}
