/* Template: joins the moments of each part of a dense line of them. An item is a part. */
#include "kernels/statistics/statistics.h"

#include "kernels/statistics/store_moments_of.h"

CLT_FORM(CLT_FN(join_moments_reference), clt_moments_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_i64 plane = lines->outer * lines->length * lines->columns;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_T count = 0;
    CLT_T sum = 0;
    CLT_IN_TURN
    for (clt_i64 i = 0; i < part.count; i++) {
        CLT_GLOBAL const CLT_T *own = from + i * lines->from.line;
        count += own[CLT_COUNTS * plane];
        sum += own[CLT_COUNTS * plane] * own[CLT_CENTRES * plane];
    }
    const CLT_T centre = CLT_FN(divide)(sum, count);
    CLT_T deviations = 0;
    CLT_T squares = 0;
    CLT_IN_TURN
    for (clt_i64 i = 0; i < part.count; i++) {
        CLT_GLOBAL const CLT_T *own = from + i * lines->from.line;
        const CLT_T gap = own[CLT_CENTRES * plane] - centre + own[CLT_CORRECTIONS * plane];
        const CLT_T weighted_gap = own[CLT_COUNTS * plane] * gap;
        deviations += weighted_gap;
        squares += own[CLT_SQUARES * plane] + weighted_gap * gap;
    }
    CLT_FN(store_moments)(at.moments, lines, clt_place_of_total(lines, &part, 0), count, centre,
                          deviations, squares);
    return 0;
}
