/* Template: a CPU's form of cumsum_of.h. */
#include "kernels/statistics/cumsum_of.h"

/* The parts do not wait for each other, so the processor overlaps their chains of additions. */
CLT_INLINE void CLT_FN(cumsum_along)(const clt_lines *lines, clt_cumsum_operands at,
                                     clt_i64 first) {
    clt_line_part part = clt_find_part(lines, first);
    const clt_i64 last_count = lines->length - (lines->parts - 1) * CLT_CUMSUM_SPAN;
    const clt_i64 count = clt_smaller(CLT_CUMSUM_TILE, lines->outer * lines->parts - first);
    for (clt_i64 i = 0; i < count; i++) {
        if (part.part + 1 < lines->parts) {
            CLT_FN(cumsum_of_part)(lines, at, &part, CLT_CUMSUM_SPAN, 1);
            part.from += CLT_CUMSUM_SPAN;
            part.part++;
        } else {
            CLT_FN(cumsum_of_part)(lines, at, &part, last_count, 1);
            part.from += last_count;
            part.to += lines->to.outer;
            part.part = 0;
        }
    }
}

/* The scratch holds a row of sums and a row of carries. */
CLT_INLINE void CLT_FN(cumsum_across)(const clt_lines *lines, clt_cumsum_operands at,
                                      clt_i64 number, CLT_GLOBAL CLT_WIDE *scratch) {
    const clt_line_part part = clt_find_part(lines, number);
    CLT_GLOBAL CLT_WIDE *sums =
        at.totals ? (CLT_GLOBAL CLT_WIDE *)at.totals + clt_place_of_total(lines, &part, 0)
                  : scratch;
    CLT_GLOBAL CLT_WIDE *carries = scratch + CLT_CUMSUM_TILE;
    for (clt_i64 i = 0; i < part.width; i++)
        sums[i] = 0;
    if (at.sums) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < part.width; i++)
            carries[i] = CLT_FN(carry_of)(lines, at, &part, i);
    }
    for (clt_i64 row = 0; row < part.count; row++) {
        const clt_i64 start = part.from + row * lines->from.line;
        CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + start;
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < part.width; i++)
            sums[i] = CLT_WIDE_FN(add)(sums[i], CLT_WIDEN(from[i]));
        if (at.sums) {
            CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.sums + start;
            CLT_VECTORIZE
            for (clt_i64 i = 0; i < part.width; i++)
                to[i] = CLT_NARROW(CLT_WIDE_FN(add)(carries[i], sums[i]));
        }
    }
}

CLT_FORM(CLT_FN(cumsum_cpu), clt_cumsum_operands, clt_lines, lines) {
    if (lines->columns == 1)
        CLT_FN(cumsum_along)(lines, at, number * CLT_CUMSUM_TILE);
    else
        CLT_FN(cumsum_across)(lines, at, number, (CLT_GLOBAL CLT_WIDE *)scratch);
    return 0;
}
