/* Template: adds the sums of a stretch of a line's parts to the line's CLT_LANES lanes, as
 * whole_line does in kernels/lines/fold_of.h. An item is a lane. The lines are those stretches. */
#include "kernels/norm/layer_norm.h"

CLT_FORM(CLT_FN(carry_lanes_reference), clt_carry_lanes_operands, clt_lines, lines) {
    CLT_GLOBAL const CLT_T *sums =
        (CLT_GLOBAL const CLT_T *)at.sums + number / CLT_LANES * lines->from.outer;
    CLT_T total = at.earlier ? ((CLT_GLOBAL const CLT_T *)at.earlier)[number] : 0;
    CLT_IN_TURN
    for (clt_i64 i = number % CLT_LANES; i < lines->length; i += CLT_LANES)
        total += sums[i];
    ((CLT_GLOBAL CLT_T *)at.lanes)[number] = total;
    return 0;
}
