/* Writes the parameters of a device's elementwise kernel. Their length depends on its key. */
#include "kernels/maths/division.h"
#include "program/device/key.h"

#include <string.h>

_Static_assert(CLT_LAUNCH_WORDS(CLT_SHORT_OPERANDS) +
                       CLT_PLAN_WORDS(CLT_SHORT_OPERANDS, CLT_SHORT_SCALARS, CLT_MAX_RANK) +
                       sizeof(clt_short_program) / 8 <=
                   CLT_ARGUMENT_WORDS,
               "the interpreter has too many arguments");

void clt_append_parameter(clt_grid *grid, const void *value, size_t bytes) {
    memcpy(grid->parameters + grid->parameter_bytes, value, bytes);
    grid->parameter_bytes += bytes;
}

static void append_word(clt_grid *grid, int64_t word) {
    clt_append_parameter(grid, &word, sizeof word);
}

int64_t clt_grid_size(const clt_elementwise_key *key, const clt_plan *plan, int dim) {
    if (dim >= plan->rank)
        return 1;
    return key->side && dim < 2 ? clt_divide_up(plan->sizes[dim], key->side) : plan->sizes[dim];
}

void clt_pack_plan(clt_grid *grid, const clt_elementwise_key *key,
                   const clt_elementwise_geometry *geometry) {
    const clt_program *program = geometry->program;
    const clt_plan *plan = geometry->plan;
    const bool divides = !key->wide_index && key->rank > 1 && (key->lanes || key->side);
    grid->parameter_bytes = 0;
    append_word(grid, plan->count);
    append_word(grid, plan->rank);
    for (int i = 0; i < key->scalar_count; i++)
        append_word(grid, i < program->scalar_count ? program->scalars[i].i64 : 0);
    for (int dim = 0; dim < key->rank; dim++)
        append_word(grid, dim < plan->rank ? plan->sizes[dim] : 1);
    for (int dim = 0; dim < key->rank; dim++) {
        const clt_divider divider =
            divides ? clt_make_divider((clt_u32)clt_grid_size(key, plan, dim)) : (clt_divider){0};
        clt_append_parameter(grid, &divider, sizeof divider);
    }
    for (int i = 0; i < key->operand_count; i++) {
        for (int dim = 0; dim < key->rank; dim++)
            append_word(grid, i < plan->operand_count && dim < plan->rank
                                  ? plan->operands[i].strides[dim]
                                  : 0);
    }
}
