/* Template: the running sums of each part of a dense line, or else each part's total. The lines'
 * `to` strides are those of the totals and of the carries. */
#include "kernels/statistics/statistics.h"

/* What is added to the sums of a part. */
CLT_INLINE CLT_WIDE CLT_FN(carry_of)(const clt_lines *lines, clt_cumsum_operands at,
                                     const clt_line_part *part, clt_i64 column) {
    if (part->part == 0)
        return 0;
    return ((CLT_GLOBAL const CLT_WIDE *)
                at.carries)[clt_place_of_total(lines, part, column) - lines->to.line];
}

CLT_INLINE void CLT_FN(cumsum_of_part)(const clt_lines *lines, clt_cumsum_operands at,
                                       const clt_line_part *part, clt_i64 count, clt_i64 stride) {
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part->from;
    CLT_WIDE sum = 0;
    if (at.totals) {
        CLT_IN_TURN
        for (clt_i64 i = 0; i < count; i++)
            sum = CLT_WIDE_FN(add)(sum, CLT_WIDEN(from[i * stride]));
        ((CLT_GLOBAL CLT_WIDE *)at.totals)[clt_place_of_total(lines, part, 0)] = sum;
        return;
    }
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.sums + part->from;
    const CLT_WIDE carry = CLT_FN(carry_of)(lines, at, part, 0);
    CLT_IN_TURN
    for (clt_i64 i = 0; i < count; i++) {
        sum = CLT_WIDE_FN(add)(sum, CLT_WIDEN(from[i * stride]));
        to[i * stride] = CLT_NARROW(CLT_WIDE_FN(add)(carry, sum));
    }
}

/* An item is a part. */
CLT_FORM(CLT_FN(cumsum_reference), clt_cumsum_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    CLT_FN(cumsum_of_part)(lines, at, &part, part.count, lines->from.line);
    return 0;
}
