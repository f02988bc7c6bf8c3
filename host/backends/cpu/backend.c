#include "backends/cpu/backend.h"

#include "backends/cpu/loop.h"
#include "os/host_memory.h"
#include "os/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const instruction_set_names[] = {"baseline", "avx2", "avx512"};

static clt_instruction_set best_instruction_set(void) {
#ifdef __x86_64__
    /* Every CPU with AVX2 and FMA has F16C. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return CLT_ISA_BASELINE;
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return CLT_ISA_AVX2;
    return CLT_ISA_AVX512;
#else
    return CLT_ISA_BASELINE;
#endif
}

clt_status clt_host_open(clt_context *context, const char *isa) {
    int chosen = (int)best_instruction_set();
    while (isa && chosen >= 0 && strcmp(isa, instruction_set_names[chosen]) != 0)
        chosen--;
    if (chosen < 0)
        return clt_fail(CLT_NO_DEVICE, "this CPU has no instruction set '%s'; its best is %s", isa,
                        instruction_set_names[best_instruction_set()]);
    context->instruction_set = chosen;
    context->host_processor = (clt_processor){
        .kind = CLT_ON_HOST,
        .busy_items = 2L * context->threads.workers.count,
        .cache_bytes = clt_cache_bytes(),
    };
    return CLT_OK;
}

void clt_host_describe(clt_device_info *info, const clt_context *context, int threads) {
    const uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    *info = (clt_device_info){.id = "host",
                              .kind = CLT_DEVICE_HOST,
                              .compute_units = threads,
                              .memory_bytes = memory,
                              .max_buffer_bytes = memory,
                              .alignment = 1,
                              .float64 = true,
                              .denormals = true,
                              .exact_division = true};
    const int isa = context ? context->instruction_set : (int)best_instruction_set();
    snprintf(info->name, sizeof info->name, "native CPU (%s)", instruction_set_names[isa]);
}

static clt_status allocate(clt_context *context, size_t bytes, void **memory) {
    (void)context;
    return clt_allocate_host(memory, bytes);
}

static void free_memory(clt_context *context, void *memory, size_t bytes) {
    (void)context;
    (void)bytes;
    free(memory);
}

static clt_status write_memory(clt_context *context, void *memory, size_t offset, const void *data,
                               size_t bytes) {
    clt_parallel_copy(&context->threads, (char *)memory + offset, data, bytes);
    return CLT_OK;
}

static clt_status read_memory(clt_context *context, void *memory, size_t offset, void *data,
                              size_t bytes) {
    return write_memory(context, data, 0, (char *)memory + offset, bytes);
}

static clt_status copy_memory(clt_context *context, void *to, void *from, size_t bytes) {
    return write_memory(context, to, 0, from, bytes);
}

/* A factor of a product of no terms has no memory, and C lets no loop offset a null pointer. */
static void *start_of(const clt_view *view) {
    static max_align_t never_read;
    return view->storage->memory ? clt_host_address(view) : &never_read;
}

static void find_starts(void **starts, clt_views operands) {
    for (int i = 0; i < operands.count; i++)
        starts[i] = operands.views[i] ? start_of(operands.views[i]) : NULL;
}

CLT_FLATTEN static clt_status launch_on_host(const clt_launch *launch) {
    void *starts[CLT_MOST_LAUNCH_OPERANDS];
    find_starts(starts, launch->outputs);
    find_starts(starts + launch->outputs.count, launch->inputs);
    clt_count(&launch->context->counters.launches, 1);
    return clt_run_on_host(launch, starts);
}

static clt_status synchronize(clt_context *context) {
    (void)context;
    return CLT_OK;
}

static void close_backend(clt_context *context) {
    (void)context;
}

const clt_backend clt_host_backend = {
    .allocate = allocate,
    .free = free_memory,
    .write = write_memory,
    .read = read_memory,
    .copy = copy_memory,
    .launch = launch_on_host,
    .synchronize = synchronize,
    .close = close_backend,
};
