/* Template: a GPU's form of topk_of.h. */
#include "kernels/select/topk_of.h"

/* A work-group sorts its part in local memory, by a bitonic sort, and stores the first k. The span
 * is a power of two up to CLT_SPAN, and a shorter part is padded with the lowest rank. */
CLT_GROUP_FORM(CLT_FN(topk_gpu), clt_select_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    const int span = lines->span;
    global const CLT_T *from = (global const CLT_T *)at.input + part.from;
    local CLT_T *ranks = (local CLT_T *)shared;
    local ushort *positions = (local ushort *)(shared + CLT_SPAN);
    for (int i = get_local_id(0); i < span; i += GROUP_SIZE) {
        CLT_T rank = CLT_FN(lowest)();
        if (i < part.count)
            rank = CLT_FN(rank)(from[i * lines->from.line], &lines->order);
        ranks[i] = rank;
        positions[i] = i;
    }
    /* Each iteration is one stage of the sorting network, which compares entries `gap` apart. The
     * gap halves down to 1, which leaves sorted runs of length `run`, and then the run doubles. */
    for (int run = 2, gap = 1; run <= span;) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int pair = get_local_id(0); pair < span / 2; pair += GROUP_SIZE) {
            /* The pair's first entry is at the pair's number with a 0 bit inserted at `gap`. */
            const int i = 2 * pair - (pair & (gap - 1));
            const CLT_FN(entry) left = {ranks[i], positions[i]};
            const CLT_FN(entry) right = {ranks[i + gap], positions[i + gap]};
            const bool best_goes_first = (i & run) == 0; /* Runs alternate in direction. */
            if (CLT_FN(is_worse)(left, right) == best_goes_first) {
                ranks[i] = right.rank;
                positions[i] = right.position;
                ranks[i + gap] = left.rank;
                positions[i + gap] = left.position;
            }
        }
        run *= gap == 1 ? 2 : 1;
        gap = gap == 1 ? run / 2 : gap / 2;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < clt_smaller(lines->k, part.count); i += GROUP_SIZE) {
        const clt_i64 place = clt_place_of_list(lines, &part) + i * lines->to.line;
        const clt_i64 position = clt_smaller(positions[i], part.count - 1);
        ((global CLT_T *)at.values)[place] = from[position * lines->from.line];
        at.indices[place] = part.first + position;
    }
    return 0;
}
