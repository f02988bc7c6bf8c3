/* The host's tuned code. The files named tuned_*.c are compiled once per instruction set, with
 * CLT_ISA set to its name. */
#ifndef CLT_BACKENDS_CPU_LOOPS_H
#define CLT_BACKENDS_CPU_LOOPS_H

#include "backends/cpu/buffers.h"
#include "core/threads.h"
#include "plan/pool_plan.h"
#include "plan/task.h"
#include "program/plan.h"

#include <stdatomic.h>

#define CLT_FOR_ISA(name) CLT_PASTE(name##_, CLT_ISA)

#define CLT_DIRECT_SPAN 1024

typedef struct {
    const clt_program *program;
    const clt_plan *plan;
    clt_buffers buffers;
    clt_tiling tiling;
    atomic_bool fault;
} clt_elementwise_job;

typedef struct {
    const clt_pool_plan *plan;
    clt_pool_tiling tiling;
    atomic_bool out_of_memory;
} clt_pool_job;

typedef struct {
    const clt_task *task;
    atomic_bool fault;
    atomic_bool out_of_memory;
} clt_task_job;

typedef struct clt_cpu_loops {
    const char *isa;
    clt_range_task *elementwise; /* over the tiles of a clt_elementwise_job */
    clt_range_task *direct;      /* over the spans of one that is a single step on dense arrays */
    clt_range_task *max_pool;    /* over the tiles of a clt_pool_job */
    clt_range_task *task;        /* over the tiles of a clt_task_job */
} clt_cpu_loops;

#define CLT_DECLARE_ISA(isa)                                                  \
    clt_range_task clt_elementwise_tiles_##isa, clt_elementwise_direct_##isa, \
        clt_pool_tiles_##isa, clt_task_tiles_##isa
CLT_DECLARE_ISA(baseline);
CLT_DECLARE_ISA(avx2);
CLT_DECLARE_ISA(avx512);

/* The reference loops, over the elements of the same jobs. */
clt_range_task clt_elementwise_reference, clt_pool_reference, clt_task_reference;

/* One step over dense arrays. Returns true if a check failed. */
typedef bool clt_step_loop(void *result, const void *const *args, size_t count);

#ifdef CLT_ISA
clt_step_loop *CLT_FOR_ISA(clt_loop_for)(clt_step step);
/* NULL for a cast that needs no loop of its own. */
clt_step_loop *CLT_FOR_ISA(clt_half_loop_for)(clt_step step);
#endif

#endif
