/* Runs any short program on any layout, slowly, so that small work compiles nothing new.
 * The transcendental functions take long to compile, so it has only those of STEP_LISTS. */
#include "kernels/elementwise/interpret.h"
#include "kernels/elementwise/plan_argument.cl"

typedef struct {
    NAMED(plan) plan;
    clt_short_program program;
} NAMED(launch);

KERNEL KERNEL_NAME(global uchar *operand0, global uchar *operand1, global uchar *operand2,
                   global uchar *operand3, global uint *fault_flag, global uchar *scratch,
                   NAMED(launch) launch) {
    BEGIN_KERNEL(launch.plan);
    const NAMED(plan) *plan = &launch.plan;
    const clt_short_program *program = &launch.program;
    global uchar *const operands[CLT_SHORT_OPERANDS] = {operand0, operand1, operand2, operand3};
    uint fault = 0;
    const long first = plan->first_group * GROUP_SIZE + get_global_id(0);
    const long step = CLT_FOR_CPU ? get_global_size(0) : plan->count;
    for (long number = first; number < plan->count; number += step) {
        global uchar *elements[CLT_SHORT_OPERANDS];
        for (int k = 0; k < CLT_SHORT_OPERANDS && program->item_sizes[k]; k++) {
            const long offset =
                clt_element_offset(number, plan->rank, plan->sizes, plan->strides[k]);
            elements[k] = operands[k] + plan->offsets[k] + offset * program->item_sizes[k];
        }
        ulong values[CLT_SHORT_STEPS];
        fault |= clt_interpret(program->steps, program->step_count, plan->scalars.bits, elements,
                               values, STEP_LISTS);
    }
    clt_report_fault(fault_flag, fault);
}
