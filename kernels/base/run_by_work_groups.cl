/* Runs a form on a GPU, in work-groups that each share LOCAL_WORDS of local memory. */
#include "kernels/base/form_arguments.cl"

KERNEL KERNEL_NAME(FORM_ARGUMENTS) {
    local uint4 packets[(LOCAL_WORDS + 1) / 2]; /* so that it is aligned for them */
    local ulong *shared = (local ulong *)packets;
    BEGIN_KERNEL(launch);
    const CLT_OPERANDS_OF(FORM) at = {EACH_OPERAND(FORM_OPERAND)};
    const long number = clt_group_number(launch.first_group, launch.item_count);
    clt_report_fault(fault_flag, FORM(&launch.parameters, at, number, shared));
}
