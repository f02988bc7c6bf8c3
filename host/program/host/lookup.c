/* The host's form for a costly function of one 16-bit input. It runs the function on each of the
 * 65,536 values, and then looks the results up. */
#include "backends/cpu/backend.h"
#include "program/kernel.h"

#include <stdlib.h>

enum {
    ENTRIES = 1 << 16,
    FEWEST_ELEMENTS = 16 * ENTRIES,
    LOOKUP_WORK = 32, /* per element, in clt_parallel's units */
};

static bool is_dense_16_bits(const clt_operand *operand) {
    return operand->strides[0] == 1 && clt_item_size(operand->dtype) == 2;
}

/* Values that the input lacks must neither fail a check nor need slow repairs. */
static bool suits_lookup(CLT_UNUSED clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_program *program = geometry->program;
    const clt_plan *plan = geometry->plan;
    return plan->count >= FEWEST_ELEMENTS && plan->rank == 1 && plan->output_count == 1 &&
           plan->operand_count == 2 && is_dense_16_bits(&plan->operands[0]) &&
           is_dense_16_bits(&plan->operands[1]) && !program->has_checks && !program->has_repairs &&
           clt_program_work(program) > LOOKUP_WORK;
}

typedef struct {
    uint16_t inputs[ENTRIES];
    uint16_t results[ENTRIES];
} lookup_table;

static clt_status fill_table(lookup_table *table, const clt_launch *launch) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    for (int i = 0; i < ENTRIES; i++)
        table->inputs[i] = (uint16_t)i;
    clt_plan plan = *geometry->plan;
    plan.count = plan.sizes[0] = ENTRIES;
    plan.in_place = false;
    clt_launch on_table = *launch;
    on_table.geometry = &(clt_elementwise_geometry){geometry->program, &plan};
    return clt_run_on_host(&on_table, (void *[]){table->results, table->inputs});
}

typedef struct {
    uint16_t *to;
    const uint16_t *from;
    const uint16_t *results;
} lookup_job;

static void look_up_range(void *argument, int64_t first, int64_t end) {
    const lookup_job job = *(const lookup_job *)argument;
    CLT_SCALAR_LOOP
    for (int64_t i = first; i < end; i++)
        job.to[i] = job.results[job.from[i]];
}

static clt_status run_by_lookup(const clt_launch *launch, void *const *starts) {
    const int64_t count = ((const clt_elementwise_geometry *)launch->geometry)->plan->count;
    lookup_table *table = malloc(sizeof *table);
    if (!table)
        return clt_out_of_memory(sizeof *table);
    const clt_status status = fill_table(table, launch);
    if (status == CLT_OK)
        clt_parallel(&launch->context->threads, count, clt_work(count, LOOKUP_WORK), look_up_range,
                     &(lookup_job){starts[0], starts[1], table->results});
    free(table);
    return status;
}

const clt_form clt_elementwise_lookup = {
    .runs_on = CLT_ON_HOST, .plan = suits_lookup, .run_on_host = run_by_lookup};
