/* Template: a GPU's form of cumsum_of.h, for lines that lie end to end. A work-group takes a
 * stretch of parts, and moves them through local memory, so that neighbours load and store
 * neighbours. */
#include "kernels/statistics/cumsum_of.h"

/* With this padding, work-items whose parts are neighbours use different banks. */
CLT_INLINE int clt_padded(int element) {
    return element + element / CLT_CUMSUM_SPAN;
}

CLT_GROUP_FORM(CLT_FN(cumsum_gpu), clt_cumsum_operands, clt_lines, lines) {
    const long first = number * CLT_CUMSUM_STRETCH;
    const long end = clt_smaller(first + CLT_CUMSUM_STRETCH, lines->outer * lines->parts);
    const long start = clt_find_part(lines, first).from;
    const clt_line_part last = clt_find_part(lines, end - 1);
    const int count = (int)(last.from + last.count - start);
    const int id = get_local_id(0);
    local CLT_T *tile = (local CLT_T *)shared;
    for (int i = id; i < count; i += GROUP_SIZE)
        tile[clt_padded(i)] = ((global const CLT_T *)at.input)[start + i];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (long own = first + id; own < end; own += GROUP_SIZE) {
        const clt_line_part part = clt_find_part(lines, own);
        const CLT_WIDE carry = at.sums ? CLT_FN(carry_of)(lines, at, &part, 0) : 0;
        CLT_WIDE sum = 0;
        CLT_IN_TURN
        for (int i = 0; i < (int)part.count; i++) {
            local CLT_T *element = tile + clt_padded((int)(part.from - start) + i);
            sum = CLT_WIDE_FN(add)(sum, CLT_WIDEN(*element));
            *element = CLT_NARROW(CLT_WIDE_FN(add)(carry, sum));
        }
        if (at.totals)
            ((global CLT_WIDE *)at.totals)[own] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = id; at.sums && i < count; i += GROUP_SIZE)
        ((global CLT_T *)at.sums)[start + i] = tile[clt_padded(i)];
    return 0;
}
