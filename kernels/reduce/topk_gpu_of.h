/* Template: a GPU's form of topk_of.h. */
#include "kernels/reduce/topk_of.h"

/* A bitonic sort of the part. The span is a power of two, up to CLT_SPAN. */
CLT_GROUP_FORM(CLT_FN(topk_gpu), clt_reduce_operands, clt_lines, lines) {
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
    for (int run = 2, gap = 1; run <= span;) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int pair = get_local_id(0); pair < span / 2; pair += GROUP_SIZE) {
            const int i = 2 * pair - (pair & (gap - 1));
            const CLT_FN(entry) left = {ranks[i], positions[i]};
            const CLT_FN(entry) right = {ranks[i + gap], positions[i + gap]};
            if (CLT_FN(is_worse)(left, right) == ((i & run) == 0)) {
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
        ((global CLT_T *)at.values)[place] = from[positions[i] * lines->from.line];
        at.indices[place] = part.first + positions[i];
    }
    return 0;
}
