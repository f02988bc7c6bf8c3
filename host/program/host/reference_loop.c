/* Runs a program on one element at a time. The tuned forms are tested against this. */
#include "kernels/elementwise/interpret.h"
#include "program/host/loops.h"

bool clt_elementwise_reference_loop(const clt_item_range *range) {
    const clt_elementwise_geometry *geometry = range->parameters;
    const clt_plan *plan = geometry->plan;
    const clt_program *program = geometry->program;
    bool fault = false;
    for (int64_t number = range->first; number < range->end; number++) {
        clt_u8 *elements[CLT_MAX_OPERANDS] = {0};
        for (int i = 0; i < plan->operand_count; i++) {
            const clt_operand *operand = &plan->operands[i];
            const int64_t offset =
                clt_element_offset(number, plan->rank, plan->sizes, operand->strides);
            elements[i] = (clt_u8 *)range->starts[i] + offset * clt_item_size(operand->dtype);
        }
        uint64_t values[CLT_MAX_STEPS];
        fault |= clt_interpret(program->steps, program->step_count, &program->scalars->u64,
                               elements, values, CLT_WITH_ALL_STEPS);
    }
    return fault;
}
