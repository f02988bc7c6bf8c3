/* Template: a CPU's form of topk_of.h. */
#include "kernels/select/topk_of.h"

#define CLT_SELECTION_SORT_LIMIT 1024

/* A selection sort that stops after k elements. In a short part its vectorised loops are faster
 * than a heap's branches. */
CLT_INLINE void CLT_FN(topk_by_selection)(const clt_lines *lines, clt_select_operands at,
                                          clt_line_part part) {
    const clt_order order = lines->order;
    const clt_i32 taken = 0x7fffffff;
    const clt_i32 count = (clt_i32)part.count;
    /* The arrays are padded to a multiple of 16 with the lowest rank, so the loops have no scalar
     * tail. */
    const clt_i32 padded = (count + 15) & -16;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_T ranks[CLT_SELECTION_SORT_LIMIT];
    clt_i32 positions[CLT_SELECTION_SORT_LIMIT];
    for (clt_i32 i = 0; i < 16; i++)
        ranks[padded - 16 + i] = CLT_FN(lowest)();
    for (clt_i32 i = 0; i < count; i++)
        ranks[i] = CLT_FN(rank)(from[i], &order);
    for (clt_i32 i = 0; i < padded; i++)
        positions[i] = i;
    clt_i64 place = clt_place_of_list(lines, &part);
    for (clt_i64 left = clt_smaller(lines->k, count); left > 0; left--) {
        CLT_T best = CLT_FN(lowest)();
        for (clt_i32 i = 0; i < padded; i++)
            best = CLT_FN(maximum)(best, ranks[i]);
        /* The OR turns the position of a lesser element into `taken`, the largest int32. */
        clt_i32 first = taken;
        for (clt_i32 i = 0; i < padded; i++)
            first = clt_minimum_i32(first, positions[i] | (ranks[i] == best ? 0 : taken));
        ranks[first] = CLT_FN(lowest)();
        positions[first] = taken;
        ((CLT_GLOBAL CLT_T *)at.values)[place] = from[first];
        at.indices[place] = part.first + first;
        place += lines->to.line;
    }
}

CLT_FORM(CLT_FN(topk_cpu), clt_select_operands, clt_selection, selection) {
    const clt_lines *lines = &selection->lines;
    const clt_line_part part = clt_find_part(lines, number);
    if (part.count <= CLT_SELECTION_SORT_LIMIT)
        CLT_FN(topk_by_selection)(lines, at, part);
    else
        CLT_FN(topk_by_heap)(lines, at, number, true);
    return 0;
}
