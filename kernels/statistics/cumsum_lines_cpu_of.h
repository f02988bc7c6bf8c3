/* Template: the running sums of whole, dense lines in one pass, for a CPU that has lines enough for
 * its threads. It has the same bits as the levels of cumsum_of.h. An item is a line. */
#include "kernels/statistics/statistics.h"

/* Writes the running sums of a part, and returns its total. */
CLT_INLINE CLT_WIDE CLT_FN(sum_through_part)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                             clt_i64 count, CLT_WIDE carry) {
    CLT_WIDE sum = 0;
    CLT_IN_TURN
    for (clt_i64 i = 0; i < count; i++) {
        sum = CLT_WIDE_FN(add)(sum, CLT_WIDEN(from[i]));
        to[i] = CLT_NARROW(CLT_WIDE_FN(add)(carry, sum));
    }
    return sum;
}

/* Level 0 adds up the totals of the line's parts, level 1 those of level 0's parts, and so on. */
CLT_INLINE void CLT_FN(cumsum_of_line)(const clt_lines *lines, clt_cumsum_operands at,
                                       clt_i64 line) {
    enum { MOST_LEVELS = 16 }; /* for any length that an int64 holds */
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + line * lines->length;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.sums + line * lines->length;
    CLT_WIDE sums[MOST_LEVELS];
    CLT_WIDE carries[MOST_LEVELS + 1]; /* for the elements, and then for each level */
    for (int level = 0; level < MOST_LEVELS; level++)
        sums[level] = carries[level + 1] = 0;
    carries[0] = 0;
    for (clt_i64 part = 1; part < lines->parts; part++) {
        CLT_WIDE total = CLT_FN(sum_through_part)(to, from, CLT_CUMSUM_SPAN, carries[0]);
        from += CLT_CUMSUM_SPAN;
        to += CLT_CUMSUM_SPAN;
        CLT_AS_WRITTEN
        for (clt_u64 level = 0, taken = part;; level++, taken /= CLT_CUMSUM_SPAN) {
            total = CLT_WIDE_FN(add)(sums[level], total);
            carries[level] = CLT_WIDE_FN(add)(carries[level + 1], total);
            const bool ends_part = taken % CLT_CUMSUM_SPAN == 0;
            sums[level] = ends_part ? 0 : total;
            if (!ends_part)
                break;
        }
    }
    CLT_FN(sum_through_part)(to, from, lines->length - (lines->parts - 1) * CLT_CUMSUM_SPAN,
                             carries[0]);
}

CLT_FORM(CLT_FN(cumsum_lines_reference), clt_cumsum_operands, clt_lines, lines) {
    CLT_FN(cumsum_of_line)(lines, at, number);
    return 0;
}

/* The same loop, which the host compiles for each instruction set. */
CLT_FORM(CLT_FN(cumsum_lines_cpu), clt_cumsum_operands, clt_lines, lines) {
    CLT_FN(cumsum_of_line)(lines, at, number);
    return 0;
}
