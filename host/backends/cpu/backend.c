#include "backends/cpu/backend.h"

#include "backends/cpu/half_steps.h"
#include "backends/cpu/lookup.h"
#include "backends/cpu/loops.h"
#include "core/host_memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* A server's last-level cache is shared by many cores and tenants, so count on no more. */
    MOST_CACHE_BYTES = 32 << 20,
    REFERENCE_WORK = 1024, /* per element, in clt_parallel's units */
};

#define ISA(name)                                                                                  \
    {                                                                                              \
#name, clt_elementwise_tiles_##name, clt_elementwise_direct_##name, clt_pool_tiles_##name, \
            clt_task_tiles_##name                                                                  \
    }

/* Each needs everything that the one before it needs. */
static const clt_cpu_loops instruction_sets[] = {
    ISA(baseline),
#ifdef __x86_64__
    ISA(avx2),
    ISA(avx512),
#endif
};

static const clt_cpu_loops *best_loops(void) {
#ifdef __x86_64__
    /* Every CPU with AVX2 and FMA has F16C. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return &instruction_sets[0];
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return &instruction_sets[1];
    return &instruction_sets[2];
#else
    return &instruction_sets[0];
#endif
}

clt_status clt_host_open(clt_context *context, const char *isa) {
    const clt_cpu_loops *loops = best_loops();
    while (isa && strcmp(isa, loops->isa) != 0) {
        if (loops-- == instruction_sets)
            return clt_fail(CLT_NO_DEVICE, "this CPU has no instruction set '%s'; its best is %s",
                            isa, best_loops()->isa);
    }
    context->loops = loops;
    const long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
    context->host_cache_bytes = cache > 0 && cache < MOST_CACHE_BYTES ? cache : MOST_CACHE_BYTES;
    return CLT_OK;
}

void clt_host_describe(clt_device_info *info, const clt_cpu_loops *loops, int threads) {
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
    snprintf(info->name, sizeof info->name, "native CPU (%s)", (loops ? loops : best_loops())->isa);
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

/* One step from scalars and dense inputs to a dense output, all in the cache, needs no tiles. */
static bool is_direct(const clt_program *program, const clt_plan *plan, size_t cache_bytes) {
    const int last = program->step_count - 1;
    if (plan->rank > 1 || plan->output_count != 1 || program->steps[last].args[0] != last - 1 ||
        program->steps[last - 1].code < CLT_STEP_CAST || (plan->in_place && program->has_repairs))
        return false;
    for (int i = 0; i < last - 1; i++) {
        if (program->steps[i].code > CLT_STEP_SCALAR)
            return false;
    }
    int64_t element_bytes = 0;
    for (int i = 0; i < plan->operand_count; i++) {
        if (plan->operands[i].strides[0] != 1)
            return false;
        element_bytes += clt_item_size(plan->operands[i].dtype);
    }
    return plan->count * element_bytes + program->bytes_beside <= (int64_t)cache_bytes;
}

static void run_tuned(clt_context *context, clt_elementwise_job *job) {
    const clt_plan *plan = job->plan;
    const clt_program *program = job->program;
    const int64_t work =
        plan->count <= CLT_DIRECT_SPAN ? 0 : clt_work(plan->count, clt_program_work(program));
    if (is_direct(program, plan, context->host_cache_bytes)) {
        clt_parallel(&context->threads, clt_divide_up(plan->count, CLT_DIRECT_SPAN), work,
                     context->loops->direct, job);
        return;
    }
    clt_assign_buffers(&job->buffers, program);
    job->tiling = clt_plan_tiles(plan, program, job->buffers.bytes, context->host_cache_bytes);
    clt_parallel(&context->threads, job->tiling.count, work, context->loops->elementwise, job);
}

static clt_status run_by_lookup(clt_context *context, clt_elementwise_job *job) {
    const clt_plan *plan = job->plan;
    clt_lookup_table *table = clt_new_lookup_table(plan);
    if (!table)
        return clt_out_of_memory(sizeof *table);
    job->plan = &table->plan;
    run_tuned(context, job);
    clt_look_up(&context->threads, table, plan);
    free(table);
    return CLT_OK;
}

static clt_status elementwise(clt_context *context, const clt_program *program,
                              const clt_plan *plan) {
    clt_elementwise_job job; /* clearing all of it would slow small ops down */
    clt_program merged;
    job.program = program;
    job.plan = plan;
    atomic_init(&job.fault, false);
    clt_count(&context->counters.launches, 1);
    if (context->kernels == CLT_KERNELS_REFERENCE) {
        clt_parallel(&context->threads, plan->count, clt_work(plan->count, REFERENCE_WORK),
                     clt_elementwise_reference, &job);
    } else if (clt_suits_lookup(program, plan)) {
        return run_by_lookup(context, &job);
    } else {
        job.program = clt_merge_half_steps(&merged, program);
        run_tuned(context, &job);
    }
    return atomic_load_explicit(&job.fault, memory_order_relaxed) ? CLT_ZERO_DIVISION : CLT_OK;
}

static clt_status max_pool(clt_context *context, const clt_pool_plan *plan) {
    clt_pool_job job = {.plan = plan};
    clt_count(&context->counters.launches, 1);
    if (context->kernels != CLT_KERNELS_REFERENCE && clt_plan_pool_tiles(&job.tiling, plan)) {
        const int64_t element_work = 6 * (clt_item_size(plan->dtype) + (plan->indices ? 8L : 0));
        clt_parallel(&context->threads, job.tiling.count,
                     clt_work(job.tiling.count, job.tiling.capacity * element_work),
                     context->loops->max_pool, &job);
    } else {
        const int64_t output_work = clt_work(clt_pool_taps(&plan->geometry) + 32, 32);
        clt_parallel(&context->threads, plan->geometry.count,
                     clt_work(plan->geometry.count, output_work), clt_pool_reference, &job);
    }
    return job.out_of_memory ? clt_out_of_memory(CLT_POOL_SCRATCH_BYTES) : CLT_OK;
}

static clt_status run_task(clt_context *context, const clt_task *task) {
    clt_task_job job = {.task = task};
    clt_count(&context->counters.launches, 1);
    clt_parallel(&context->threads, task->count, task->work,
                 task->shape == CLT_SHAPE_TILE ? context->loops->task : clt_task_reference, &job);
    return job.out_of_memory ? clt_out_of_memory(task->scratch_bytes)
           : job.fault       ? CLT_BAD_INDEX
                             : CLT_OK;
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
    .elementwise = elementwise,
    .max_pool = max_pool,
    .task = run_task,
    .synchronize = synchronize,
    .close = close_backend,
};
