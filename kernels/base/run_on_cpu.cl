/* Runs a form on a CPU. Each work-item takes its share of the items, as a thread of the host does.
 */
#include "kernels/base/form_arguments.cl"

CLT_WORKER uint NAMED(work)(CLT_PARAMETERS_OF(FORM) parameters, CLT_OPERANDS_OF(FORM) at,
                            clt_share share) {
    uint fault = 0;
    for (long number = share.first; number < share.end; number++)
        fault |= FORM(&parameters, at, number, share.scratch);
    return fault;
}

KERNEL KERNEL_NAME(FORM_ARGUMENTS) {
    BEGIN_KERNEL(launch);
    const CLT_OPERANDS_OF(FORM) at = {EACH_OPERAND(FORM_OPERAND)};
    const clt_share share = clt_own_share(launch.item_count, scratch);
    clt_report_fault(fault_flag, NAMED(work)(launch.parameters, at, share));
}
