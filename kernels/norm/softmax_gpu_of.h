/* Template: a GPU's form of softmax_of.h. */
#include "kernels/lines/lines_gpu.h"
#include "kernels/norm/softmax_of.h"

#define CLT_FOLD(name) CLT_FN(peak_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD

#define CLT_FOLD(name) CLT_FN(weighing_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD

CLT_GROUP_FORM(CLT_FN(softmax_gpu), clt_softmax_operands, clt_lines, lines) {
    const clt_line_lane own = clt_find_line_lane(lines, number);
    const int length = own.part.count;
    const clt_i64 stride = lines->from.line;
    global const CLT_T *from = (global const CLT_T *)at.input + own.part.from;
    const CLT_WIDE peak =
        CLT_FN(peak_across)(CLT_FN(peak_lane)(from, length, stride, own.lane, 0), own, shared);
    shared += GROUP_SIZE; /* PoCL 7 loads the peak again after each barrier, so it must stay */
    const CLT_WIDE scale =
        CLT_WIDE_FN(divide)(1, CLT_FN(weighing_line_in_group)(lines, own, from, &peak, shared));
    global CLT_T *to = (global CLT_T *)at.values + own.part.to;
    for (int i = own.lane; i < length; i += CLT_LANES)
        to[i * lines->to.line] = CLT_NARROW(CLT_FN(weight)(from[i * stride], peak) * scale);
    return 0;
}
