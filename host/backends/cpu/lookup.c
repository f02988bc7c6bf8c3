#include "backends/cpu/lookup.h"

#include "plan/task.h"

#include <stdlib.h>

enum {
    FEWEST_ELEMENTS = 16 * CLT_LOOKUP_ENTRIES,
    LOOKUP_WORK = 32, /* per element, in clt_parallel's units */
};

static bool is_dense_16_bits(const clt_operand *operand) {
    return operand->strides[0] == 1 && clt_item_size(operand->dtype) == 2;
}

/* Values that the input lacks must neither fail a check nor need slow repairs. */
bool clt_suits_lookup(const clt_program *program, const clt_plan *plan) {
    return plan->count >= FEWEST_ELEMENTS && plan->rank == 1 && plan->output_count == 1 &&
           plan->operand_count == 2 && is_dense_16_bits(&plan->operands[0]) &&
           is_dense_16_bits(&plan->operands[1]) && !program->has_checks && !program->has_repairs &&
           clt_program_work(program) > LOOKUP_WORK;
}

clt_lookup_table *clt_new_lookup_table(const clt_plan *plan) {
    clt_lookup_table *table = malloc(sizeof *table);
    if (!table)
        return NULL;
    for (int i = 0; i < CLT_LOOKUP_ENTRIES; i++)
        table->inputs[i] = (uint16_t)i;
    table->plan = *plan;
    table->plan.count = table->plan.sizes[0] = CLT_LOOKUP_ENTRIES;
    table->plan.in_place = false;
    table->plan.operands[0] = (clt_operand){table->results, plan->operands[0].dtype, 0, {1}};
    table->plan.operands[1] = (clt_operand){table->inputs, plan->operands[1].dtype, 0, {1}};
    return table;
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

static uint16_t *start_of(const clt_operand *operand) {
    return (uint16_t *)operand->memory + operand->offset;
}

void clt_look_up(clt_threads *threads, const clt_lookup_table *table, const clt_plan *plan) {
    lookup_job job = {start_of(&plan->operands[0]), start_of(&plan->operands[1]), table->results};
    clt_parallel(threads, plan->count, clt_work(plan->count, LOOKUP_WORK), look_up_range, &job);
}
