/* Template: a CPU's form of topk_of.h. */
#include "kernels/reduce/topk_of.h"

#define CLT_LONGEST_PICKED 1024

/* Picks the best that is left, k times. In a short part that is faster than a heap's branches. */
CLT_INLINE void CLT_FN(topk_by_picking)(const clt_lines *lines, clt_reduce_operands at,
                                        clt_line_part part) {
    const clt_order order = lines->order;
    const clt_i32 taken = 0x7fffffff;
    const clt_i32 count = (clt_i32)part.count;
    const clt_i32 padded = (count + 15) & -16;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_T ranks[CLT_LONGEST_PICKED];
    clt_i32 positions[CLT_LONGEST_PICKED];
    for (clt_i32 i = 0; i < 16; i++)
        ranks[padded - 16 + i] = CLT_FN(lowest)();
    for (clt_i32 i = 0; i < count; i++)
        ranks[i] = CLT_FN(rank)(from[i], &order);
    for (clt_i32 i = 0; i < padded; i++)
        positions[i] = i;
    clt_i64 place = clt_place_of_list(lines, &part);
    for (clt_i64 left = clt_smaller(lines->k, count); left > 0; left--, place += lines->to.line) {
        CLT_T best = CLT_FN(lowest)();
        for (clt_i32 i = 0; i < padded; i++)
            best = CLT_FN(maximum)(best, ranks[i]);
        clt_i32 first = taken;
        for (clt_i32 i = 0; i < padded; i++)
            first = clt_minimum_i32(first, positions[i] | (ranks[i] == best ? 0 : taken));
        ranks[first] = CLT_FN(lowest)();
        positions[first] = taken;
        ((CLT_GLOBAL CLT_T *)at.values)[place] = from[first];
        at.indices[place] = part.first + first;
    }
}

CLT_FORM(CLT_FN(topk_cpu), clt_reduce_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    if (part.count <= CLT_LONGEST_PICKED)
        CLT_FN(topk_by_picking)(lines, at, part);
    else
        CLT_FN(topk_by_heap)(lines, at, number, true);
    return 0;
}
