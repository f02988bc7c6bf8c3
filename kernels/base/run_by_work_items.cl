/* Runs a form on a GPU, with one work-item for each item. */
#include "kernels/base/form_arguments.cl"

KERNEL KERNEL_NAME(FORM_ARGUMENTS) {
    BEGIN_KERNEL(launch);
    const CLT_OPERANDS_OF(FORM) at = {EACH_OPERAND(FORM_OPERAND)};
    const long number = launch.first_group * GROUP_SIZE + get_global_id(0);
    if (number < launch.item_count)
        clt_report_fault(fault_flag, FORM(&launch.parameters, at, number, 0));
}
