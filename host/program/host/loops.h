/* The host's loops for a program. */
#ifndef CLT_PROGRAM_HOST_LOOPS_H
#define CLT_PROGRAM_HOST_LOOPS_H

#include "backends/cpu/loop.h"
#include "program/host/buffers.h"
#include "program/kernel.h"

#define CLT_DIRECT_SPAN 1024

/* The parameters of the host's tuned form. */
typedef struct {
    const clt_program *program; /* the launch's, or `merged` */
    const clt_plan *plan;
    bool is_direct; /* it is one step on dense arrays, so an item is CLT_DIRECT_SPAN elements */
    clt_buffers buffers;
    clt_tiling tiling; /* otherwise an item is one of these tiles */
    clt_program merged;
} clt_elementwise_job;

CLT_DECLARE_TUNED_LOOP(clt_elementwise_loop);

/* Its items are elements, and its parameters are a clt_elementwise_geometry. */
clt_host_loop clt_elementwise_reference_loop;

/* One step over dense arrays. Returns true if a check failed. */
typedef bool clt_step_loop(void *result, const void *const *args, size_t count);

#ifdef CLT_ISA
clt_step_loop *CLT_FOR_ISA(clt_loop_for)(clt_step step);
/* NULL for a cast that needs no loop of its own. */
clt_step_loop *CLT_FOR_ISA(clt_half_loop_for)(clt_step step);
#endif

#endif
