/* Template: the layer norm of lines that are too long for one work-group, as two sweeps. In each an
 * item is a part. The lines' sums come from other launches. */
#include "kernels/norm/layer_norm_of.h"

/* The results are the moments of each part. */
CLT_FORM(CLT_FN(layer_norm_measure_reference), clt_layer_norm_sweep_operands,
         clt_layer_norm_geometry, geometry) {
    const clt_lines *lines = &geometry->lines;
    const clt_line_part part = clt_find_part(lines, number);
    const CLT_WIDE sum = ((CLT_GLOBAL const CLT_WIDE *)at.sums)[clt_quotient(number, lines->parts)];
    const CLT_WIDE centre = CLT_FN(per_element)(geometry, sum);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_GLOBAL CLT_WIDE *moments = (CLT_GLOBAL CLT_WIDE *)at.results + number;
    moments[0] = CLT_FN(deviations_part)(from, part.count, 1, &centre);
    moments[lines->outer * lines->parts] = CLT_FN(squares_part)(from, part.count, 1, &centre);
    return 0;
}

CLT_FORM(CLT_FN(layer_norm_scale_reference), clt_layer_norm_sweep_operands, clt_layer_norm_geometry,
         geometry) {
    const clt_lines *lines = &geometry->lines;
    const clt_line_part part = clt_find_part(lines, number);
    const clt_i64 line = clt_quotient(number, lines->parts);
    const CLT_WIDE sum = ((CLT_GLOBAL const CLT_WIDE *)at.sums)[line];
    CLT_GLOBAL const CLT_WIDE *moments = (CLT_GLOBAL const CLT_WIDE *)at.moments + line;
    const CLT_FN(line_statistics) statistics = CLT_FN(statistics_of_sums)(
        geometry, CLT_FN(per_element)(geometry, sum), moments[0], moments[lines->outer]);
    const clt_layer_norm_operands whole = {at.results, at.input, at.weight, at.bias};
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.results + part.to + part.first;
    for (clt_i64 i = 0; i < part.count; i++)
        to[i] = CLT_FN(normalised)(from[i], part.first + i, statistics, whole,
                                   geometry->has_narrow_parameters);
    return 0;
}

/* Adds the sums of a stretch of a line's parts to the line's CLT_LANES lanes, as whole_line does in
 * kernels/lines/fold_of.h. An item is a lane. The launch's lines are those stretches. */
CLT_FORM(CLT_FN(carry_lanes_reference), clt_carry_lanes_operands, clt_lines, lines) {
    CLT_GLOBAL const CLT_WIDE *sums =
        (CLT_GLOBAL const CLT_WIDE *)at.sums + number / CLT_LANES * lines->from.outer;
    CLT_WIDE total = at.earlier ? ((CLT_GLOBAL const CLT_WIDE *)at.earlier)[number] : 0;
    CLT_IN_TURN
    for (clt_i64 i = number % CLT_LANES; i < lines->length; i += CLT_LANES)
        total += sums[i];
    ((CLT_GLOBAL CLT_WIDE *)at.lanes)[number] = total;
    return 0;
}
