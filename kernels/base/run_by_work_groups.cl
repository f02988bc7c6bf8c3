/* Runs a form on a GPU, in work-groups that each share LOCAL_WORDS of local memory. */
#include "kernels/base/form_arguments.cl"

KERNEL KERNEL_NAME(FORM_ARGUMENTS) {
    local ulong shared[LOCAL_WORDS];
    const CLT_OPERANDS_OF(FORM) at = {EACH_OPERAND(FORM_OPERAND)};
    clt_report_fault(fault_flag,
                     FORM(&launch.parameters, at, launch.first_group + get_group_id(0), shared));
}
