/* The simplest loops, one element at a time. The tuned code is tested against them. */
#include "backends/cpu/loops.h"
#include "kernels/interpret.h"

#define CLT_TEMPLATE "kernels/pool_window_of.h"
#include "backends/cpu/pool_dtypes.h"

void clt_elementwise_reference(void *argument, int64_t first, int64_t end) {
    clt_elementwise_job *job = argument;
    const clt_plan *plan = job->plan;
    const clt_program *program = job->program;
    for (int64_t number = first; number < end; number++) {
        clt_u8 *elements[CLT_MAX_OPERANDS] = {0};
        for (int i = 0; i < plan->operand_count; i++) {
            const clt_operand *operand = &plan->operands[i];
            const int64_t offset =
                operand->offset +
                clt_element_offset(number, plan->rank, plan->sizes, operand->strides);
            elements[i] = (clt_u8 *)operand->memory + offset * clt_item_size(operand->dtype);
        }
        uint64_t values[CLT_MAX_STEPS];
        if (clt_interpret(program->steps, program->step_count, &program->scalars->u64, elements,
                          values, true))
            job->fault = true;
    }
}

void clt_pool_reference(void *argument, int64_t first, int64_t end) {
    const clt_pool_plan *plan = ((const clt_pool_job *)argument)->plan;
    for (int64_t number = first; number < end; number++) {
        switch ((int)plan->dtype) {
#define WINDOW_CASE(tag)                                                                          \
    case CLT_TAG_##tag:                                                                           \
        clt_pool_window_##tag(&plan->geometry, number, plan->input, plan->values, plan->indices); \
        break;
            CLT_POOL_TAGS(WINDOW_CASE)
        }
    }
}
