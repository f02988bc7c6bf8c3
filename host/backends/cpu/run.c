/* Shares the items of a launch out among the host's threads. */
#include "backends/cpu/backend.h"
#include "base/error.h"
#include "dispatch/form.h"
#include "kernels/base/prefetch.h"

#include <stdlib.h>

typedef struct {
    clt_host_loop *loop;
    clt_dtype dtype;
    void *const *starts;
    const clt_grid *grid;
    atomic_bool has_fault;
    atomic_bool is_out_of_memory;
} host_job;

static void run_items(void *argument, int64_t first, int64_t end) {
    host_job *job = argument;
    clt_item_range range = {first, end, job->dtype, job->starts, job->grid->parameters};
    uint8_t *memory = NULL;
    if (job->grid->scratch_bytes) {
        memory = malloc(job->grid->scratch_bytes + CLT_CACHE_LINE);
        if (!memory) {
            job->is_out_of_memory = true;
            return;
        }
        const size_t to_next_line = -(uintptr_t)memory % CLT_CACHE_LINE;
        range.scratch = memory + to_next_line;
    }
    if (job->loop(&range))
        job->has_fault = true;
    if (memory)
        free(memory);
}

clt_status clt_run_on_host(const clt_launch *launch, void *const *starts) {
    clt_context *context = launch->context;
    clt_grid grid;
    int first = 0;
    /* Every kernel has a reference form, which takes any launch. */
    const clt_form *form = clt_plan_next_form(&grid, &first, launch, &context->host_processor);
    if (form->run_on_host)
        return form->run_on_host(launch, starts);
    if (grid.items == 0)
        return CLT_OK;
    host_job job = {form->loops[context->instruction_set], launch->dtype, starts, &grid};
    clt_parallel(&context->threads, grid.items, grid.work, run_items, &job);
    if (job.is_out_of_memory)
        return clt_out_of_memory(grid.scratch_bytes);
    return job.has_fault ? launch->fault : CLT_OK;
}

bool clt_run_reference(const clt_launch *launch, void *const *starts) {
    clt_launch simplest = *launch;
    simplest.reference_only = true;
    clt_grid grid;
    int first = 0;
    const clt_form *form =
        clt_plan_next_form(&grid, &first, &simplest, &launch->context->host_processor);
    return form->loops[0](&(clt_item_range){0, grid.items, launch->dtype, starts, grid.parameters});
}
