/* Plans the host's forms of the elementwise kernel. */
#include "program/host/half_steps.h"
#include "program/host/loops.h"

enum { REFERENCE_WORK = 1024 }; /* per element, in clt_parallel's units */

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

static bool plan_tuned(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_plan *plan = geometry->plan;
    clt_elementwise_job *job = CLT_PARAMETERS(clt_elementwise_job, grid);
    job->plan = plan;
    job->program = clt_merge_half_steps(&job->merged, geometry->program);
    job->is_direct = is_direct(job->program, plan, processor->cache_bytes);
    if (plan->count > CLT_DIRECT_SPAN)
        grid->work = clt_work(plan->count, clt_program_work(job->program));
    if (job->is_direct) {
        grid->items = clt_divide_up(plan->count, CLT_DIRECT_SPAN);
        return true;
    }
    clt_assign_buffers(&job->buffers, job->program);
    job->tiling = clt_plan_tiles(plan, job->program, job->buffers.bytes, processor->cache_bytes);
    grid->items = job->tiling.count;
    return true;
}

const clt_form clt_elementwise_host = {
    .runs_on = CLT_ON_HOST, .plan = plan_tuned, .loops = CLT_TUNED_LOOPS(clt_elementwise_loop)};

static bool plan_reference(clt_grid *grid, const clt_launch *launch,
                           CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_elementwise_geometry, grid) = *geometry;
    grid->items = geometry->plan->count;
    grid->work = clt_work(grid->items, REFERENCE_WORK);
    return true;
}

const clt_form clt_elementwise_reference = {.runs_on = CLT_ON_HOST,
                                            .is_reference = true,
                                            .plan = plan_reference,
                                            .loops =
                                                CLT_PLAIN_LOOPS(clt_elementwise_reference_loop)};
