/* Runs any program on any layout, slowly, so that small work compiles nothing new. */
#include "plan_argument.cl"

typedef struct {
    clt_step steps[CLT_MAX_STEPS];
    uchar item_sizes[CLT_MAX_OPERANDS];
    int step_count;
} NAMED(program);

KERNEL KERNEL_NAME(global uchar *operand0, global uchar *operand1, global uchar *operand2,
                   global uchar *operand3, global uint *fault_flag, NAMED(plan) plan,
                   NAMED(program) program) {
    global uchar *const operands[CLT_MAX_OPERANDS] = {operand0, operand1, operand2, operand3};
    clt_value scalars[CLT_MAX_SCALARS];
    for (int i = 0; i < CLT_MAX_SCALARS; i++)
        scalars[i] = clt_value_from_bits(plan.scalars.bits[i]);

    uint fault = 0;
    for (long number = get_global_id(0); number < plan.count; number += get_global_size(0)) {
        global uchar *elements[CLT_MAX_OPERANDS];
        for (int k = 0; k < CLT_MAX_OPERANDS && program.item_sizes[k]; k++) {
            const long offset = clt_element_offset(number, plan.rank, plan.sizes, plan.strides[k]);
            elements[k] = operands[k] + (plan.offsets[k] + offset) * program.item_sizes[k];
        }
        fault |= clt_interpret(program.steps, program.step_count, scalars, elements);
    }
    clt_report_fault(fault_flag, fault);
}
