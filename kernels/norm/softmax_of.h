/* Template: the softmax of whole lines, or its logarithm. It has the same bits as the separate ops
 * that host/ops/norm/softmax.c runs for the lines that do not suit this kernel. */
#include "kernels/norm/softmax.h"

/* A line's peak is its largest element. It may ignore a NaN, which reaches every result by the sum.
 */
typedef CLT_T CLT_FN(peak_item);
typedef CLT_WIDE CLT_FN(peak_total);
typedef void CLT_FN(peak_context);
enum { CLT_FN(peak_lane_count) = CLT_LANES };

CLT_INLINE CLT_WIDE CLT_FN(peak_nothing)(void) {
    return -INFINITY;
}

CLT_INLINE CLT_WIDE CLT_FN(peak_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                      CLT_UNUSED const void *context) {
    return CLT_WIDEN(item);
}

CLT_INLINE CLT_WIDE CLT_FN(peak_join)(CLT_WIDE a, CLT_WIDE b) {
    return CLT_WIDE_FN(at_least)(a, b);
}

#define CLT_FOLD(name) CLT_FN(peak_##name)
#include "kernels/lines/fold_of.h"
#undef CLT_FOLD

CLT_INLINE CLT_WIDE CLT_FN(weight)(CLT_T item, CLT_WIDE peak) {
    return CLT_WIDE_FN(exp)(CLT_WIDEN(item) - peak);
}

/* The sum of the weights of a line's elements. Its context is the line's peak. */
typedef CLT_T CLT_FN(weighing_item);
typedef CLT_WIDE CLT_FN(weighing_total);
typedef CLT_WIDE CLT_FN(weighing_context);
enum { CLT_FN(weighing_lane_count) = CLT_LANES };

CLT_INLINE CLT_WIDE CLT_FN(weighing_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                          const CLT_WIDE *peak) {
    return CLT_FN(weight)(item, *peak);
}

#define CLT_FOLD(name) CLT_FN(weighing_##name)
#include "kernels/lines/addition_of.h"
#include "kernels/lines/fold_of.h"
#undef CLT_FOLD

/* The sum of weights that have been kept. */
typedef CLT_WIDE CLT_FN(weights_item);
typedef CLT_WIDE CLT_FN(weights_total);
typedef void CLT_FN(weights_context);
enum { CLT_FN(weights_lane_count) = CLT_LANES };

CLT_INLINE CLT_WIDE CLT_FN(weights_load)(CLT_WIDE weight, CLT_UNUSED clt_i64 position,
                                         CLT_UNUSED const void *context) {
    return weight;
}

#define CLT_FOLD(name) CLT_FN(weights_##name)
#include "kernels/lines/addition_of.h"
#undef CLT_FOLD

/* What a line's results need of its sum. */
CLT_INLINE CLT_WIDE CLT_FN(normaliser)(CLT_WIDE sum, bool gives_logarithms) {
    return gives_logarithms ? CLT_WIDE_FN(log)(sum) : CLT_WIDE_FN(divide)(1, sum);
}

CLT_INLINE CLT_T CLT_FN(log_of_share)(CLT_T item, CLT_WIDE peak, CLT_WIDE normaliser) {
    return CLT_NARROW(CLT_WIDEN(item) - peak - normaliser);
}

CLT_INLINE CLT_T CLT_FN(softmax_result)(CLT_T item, CLT_WIDE peak, CLT_WIDE normaliser,
                                        bool gives_logarithms) {
    return gives_logarithms ? CLT_FN(log_of_share)(item, peak, normaliser)
                            : CLT_NARROW(CLT_FN(weight)(item, peak) * normaliser);
}

/* An item is a line. */
CLT_FORM(CLT_FN(softmax_reference), clt_softmax_operands, clt_lines, lines) {
    const clt_line_part line = clt_find_part(lines, number);
    const clt_i64 stride = lines->from.line;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + line.from;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + line.to;
    const CLT_WIDE peak = CLT_FN(peak_part)(from, line.count, stride, 0);
    const CLT_WIDE normaliser = CLT_FN(normaliser)(
        CLT_FN(weighing_whole_line)(from, line.count, stride, &peak), lines->gives_logarithms);
    for (clt_i64 i = 0; i < line.count; i++)
        to[i * lines->to.line] =
            CLT_FN(softmax_result)(from[i * stride], peak, normaliser, lines->gives_logarithms);
    return 0;
}
