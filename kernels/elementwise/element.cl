/* One element of a program, for the specialised elementwise kernels.
 *
 *   INPUTS(X), OUTPUTS(X)     X(operand number, tag, access, type of a packet) for each
 *   FAST_STEPS, EXACT_STEPS   the program as statements, from value1... to *value0 */
#include "kernels/elementwise/plan_argument.cl"
#include "kernels/maths/maths.h"

#define BUFFER_PARAMETER(k, tag, access, packet) global clt_##tag *operand##k,
#define BUFFER_PARAMETERS OUTPUTS(BUFFER_PARAMETER) INPUTS(BUFFER_PARAMETER)
#define APPLY_OFFSET(k, tag, access, packet) \
    operand##k = (global clt_##tag *)((global uchar *)operand##k + plan.offsets[k]);

#define INPUT_PARAMETER(k, tag, access, packet) clt_##tag value##k,
#define OUTPUT_PARAMETER(k, tag, access, packet) clt_##tag *value##k,
#define PASS_VALUE(k, tag, access, packet) value##k,
#define VALUE_PARAMETERS OUTPUTS(OUTPUT_PARAMETER) INPUTS(INPUT_PARAMETER)

/* Branch-free. Returns non-zero if a check fails, and sets *unsure if the result needs repair. */
CLT_INLINE uint NAMED(fast)(VALUE_PARAMETERS NAMED(scalars) scalars, bool thorough, uint *unsure) {
    uint fault = 0;
    FAST_STEPS
    return fault;
}

CLT_INLINE uint NAMED(exact)(VALUE_PARAMETERS NAMED(scalars) scalars) {
    uint fault = 0;
    EXACT_STEPS
    return fault;
}

CLT_INLINE uint NAMED(element)(VALUE_PARAMETERS NAMED(scalars) scalars) {
    uint unsure = 0;
    uint fault = NAMED(fast)(OUTPUTS(PASS_VALUE) INPUTS(PASS_VALUE) scalars, false, &unsure);
    if (unsure)
        fault |= NAMED(exact)(OUTPUTS(PASS_VALUE) INPUTS(PASS_VALUE) scalars);
    return fault;
}
