/* Template: a GPU's form of layer_norm_of.h. CLT_LANES work-items share each line. */
#include "kernels/lines/lines_gpu.h"
#include "kernels/norm/layer_norm_of.h"

#define CLT_FOLD(name) CLT_FN(deviations_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD

#define CLT_FOLD(name) CLT_FN(squares_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD

CLT_GROUP_FORM(CLT_FN(layer_norm_gpu), clt_layer_norm_operands, clt_layer_norm_geometry, geometry) {
    const clt_lines *lines = &geometry->lines;
    const clt_line_lane own = clt_find_line_lane(lines, number);
    global const CLT_T *from = (global const CLT_T *)at.input + own.part.from;
    global CLT_T *to = (global CLT_T *)at.values + own.part.to;

    /* PoCL 7 loads a total again after each later barrier, so each has local memory of its own. */
    const CLT_WIDE zero = 0;
    const CLT_WIDE centre = CLT_FN(per_element)(
        geometry, CLT_FN(deviations_line_in_group)(lines, own, from, &zero, shared));
    const CLT_WIDE deviations =
        CLT_FN(deviations_line_in_group)(lines, own, from, &centre, shared + GROUP_SIZE);
    const CLT_WIDE squares =
        CLT_FN(squares_line_in_group)(lines, own, from, &centre, shared + 2 * GROUP_SIZE);
    const CLT_FN(line_statistics) statistics =
        CLT_FN(statistics_of_sums)(geometry, centre, deviations, squares);
    for (clt_i64 i = own.lane; i < own.part.count; i += CLT_LANES)
        to[i] = CLT_FN(normalised)(from[i], i, statistics, at);
    return 0;
}
