/* Template: the softmax of dense lines that are too long for one work-group, as two sweeps. In each
 * an item is a part. The lines' peaks and sums come from reductions. */
#include "kernels/norm/softmax_of.h"

/* The results are the sums of each part's weights. */
CLT_FORM(CLT_FN(softmax_weigh_reference), clt_softmax_sweep_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_i64 line = clt_quotient(number, lines->parts);
    const CLT_WIDE peak = CLT_WIDEN(((CLT_GLOBAL const CLT_T *)at.peaks)[line]);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    ((CLT_GLOBAL CLT_WIDE *)at.results)[number] = CLT_FN(weighing_part)(from, part.count, 1, &peak);
    return 0;
}

CLT_FORM(CLT_FN(softmax_scale_reference), clt_softmax_sweep_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_i64 line = clt_quotient(number, lines->parts);
    const CLT_WIDE peak = CLT_WIDEN(((CLT_GLOBAL const CLT_T *)at.peaks)[line]);
    const CLT_WIDE normaliser =
        CLT_FN(normaliser)(((CLT_GLOBAL const CLT_WIDE *)at.sums)[line], lines->gives_logarithms);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.results + part.to + part.first;
    for (clt_i64 i = 0; i < part.count; i++)
        to[i] = CLT_FN(softmax_result)(from[i], peak, normaliser, lines->gives_logarithms);
    return 0;
}
