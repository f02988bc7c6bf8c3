/* Template: the moments of each part of a line. Each part has a centre of its own, so it is still
 * in the cache for its second pass, and large, close values lose no digits. */
#include "kernels/statistics/statistics.h"

#include "kernels/lines/deviations_of.h"
#include "kernels/statistics/store_moments_of.h"

CLT_INLINE void CLT_FN(moments_of_part)(const clt_lines *lines, clt_moments_operands at,
                                        const clt_line_part *part, clt_i64 stride) {
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part->from;
    const CLT_WIDE zero = 0;
    const CLT_WIDE count = (CLT_WIDE)part->count;
    const CLT_WIDE centre =
        CLT_WIDE_FN(divide)(CLT_FN(deviations_part)(from, part->count, stride, &zero), count);
    const CLT_WIDE deviations = CLT_FN(deviations_part)(from, part->count, stride, &centre);
    const CLT_WIDE squares = CLT_FN(squares_part)(from, part->count, stride, &centre);
    CLT_FN(store_moments)(at.moments, lines, clt_place_of_total(lines, part, 0), count, centre,
                          deviations, squares);
}

CLT_FORM(CLT_FN(moments_reference), clt_moments_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    CLT_FN(moments_of_part)(lines, at, &part, lines->from.line);
    return 0;
}
