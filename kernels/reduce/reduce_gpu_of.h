/* Template: a GPU's form of a reduction. CLT_FOLD is as in reduce_of.h. */
#include "kernels/lines/fold_gpu_of.h"

CLT_GROUP_FORM(CLT_FOLD(gpu), clt_reduce_operands, clt_lines, lines) {
    const clt_line_lane own = clt_find_line_lane(lines, number);
    global const CLT_T *from = (global const CLT_T *)at.input + own.part.from;
    const CLT_FOLD(total) lane_total =
        CLT_FOLD(lane)(from, own.part.count, lines->from.line, own.lane, &lines->order);
    const CLT_FOLD(total) total = CLT_FOLD(across)(lane_total, own, shared);
    if (own.lane == 0 && own.part.count > 0)
        CLT_FOLD(store)(lines, at, &own.part, 0, total);
    return 0;
}
