/* Template: a CPU's form of softmax_of.h. It keeps the weights, and so computes each once. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/norm/softmax_of.h"

#define CLT_FOLD(name) CLT_FN(peak_##name)
#include "kernels/lines/fold_cpu_of.h"
#undef CLT_FOLD

#define CLT_FOLD(name) CLT_FN(weights_##name)
#include "kernels/lines/fold_cpu_of.h"
#include "kernels/lines/fold_of.h"
#undef CLT_FOLD

/* The scratch holds the parts' sums, and then the weights unless they fit in the results' place. */
CLT_INLINE void CLT_FN(softmax_line)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                     clt_i64 length, CLT_GLOBAL CLT_WIDE *sums,
                                     bool gives_logarithms) {
    CLT_GLOBAL CLT_WIDE *weights =
        sizeof(CLT_T) == sizeof(CLT_WIDE) ? (CLT_GLOBAL CLT_WIDE *)to : sums + CLT_SPAN;
    const CLT_WIDE peak = CLT_FN(peak_part)(from, length, 1, 0);
    clt_i64 parts = 0;
    for (clt_i64 first = 0; first < length; first += CLT_SPAN) {
        const clt_i64 count = clt_smaller(CLT_SPAN, length - first);
        CLT_AS_WRITTEN
        for (clt_i64 start = first; start < first + count; start += CLT_SPAN / 4) {
            const clt_i64 end = clt_smaller(start + CLT_SPAN / 4, first + count);
            /* The next line arrives while this one computes. */
            clt_prefetch((size_t)(from + start) + length * sizeof *from,
                         (end - start) * sizeof *from);
            CLT_VECTORIZE
            for (clt_i64 i = start; i < end; i++)
                weights[i] = CLT_FN(weight)(from[i], peak);
        }
        sums[parts++] = CLT_FN(weights_part)(weights + first, count, 1, 0);
    }
    const CLT_WIDE normaliser = CLT_FN(normaliser)(
        parts == 1 ? *sums : CLT_FN(weights_part)(sums, parts, 1, 0), gives_logarithms);
    if (gives_logarithms) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++)
            to[i] = CLT_FN(log_of_share)(from[i], peak, normaliser);
        return;
    }
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < length; i++)
        to[i] = CLT_NARROW(weights[i] * normaliser);
}

/* The scratch holds the totals, the peaks, the weights, and a copy of the block. */
CLT_FORM(CLT_FN(softmax_cpu), clt_softmax_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + part.to;
    CLT_GLOBAL CLT_WIDE *totals = (CLT_GLOBAL CLT_WIDE *)scratch;
    if (clt_tile_is_a_line(lines)) {
        CLT_FN(softmax_line)(to, (CLT_GLOBAL const CLT_T *)at.input + part.from, part.count, totals,
                             lines->gives_logarithms);
        return 0;
    }
    const clt_i64 width = part.width;
    CLT_GLOBAL CLT_WIDE *peaks = (CLT_GLOBAL CLT_WIDE *)(scratch + lines->totals_bytes);
    CLT_GLOBAL CLT_WIDE *weights = peaks + width;
    CLT_GLOBAL CLT_T *copy = (CLT_GLOBAL CLT_T *)(weights + part.count * width);
    clt_i64 pitch = 0;
    CLT_GLOBAL const CLT_T *from =
        clt_read_block(&pitch, lines, &part, at.input, sizeof(CLT_T), (CLT_GLOBAL clt_u8 *)copy);
    CLT_FN(peak_block)(peaks, from, part.count, width, pitch, 1, 0);
    for (clt_i64 row = 0; row < part.count; row++) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < width; i++)
            weights[row * width + i] = CLT_FN(weight)(from[row * pitch + i], peaks[i]);
    }
    CLT_FN(weights_block)(totals, weights, part.count, width, width, CLT_LANES, 0);
    if (lines->gives_logarithms) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < width; i++)
            totals[i] = CLT_FN(normaliser)(totals[i], true);
    } else {
        for (clt_i64 i = 0; i < width; i++)
            totals[i] = CLT_FN(normaliser)(totals[i], false);
    }

    const bool direct = lines->to.column == 1;
    for (clt_i64 row = 0; row < part.count; row++) {
        CLT_GLOBAL CLT_T *results = direct ? to + row * lines->to.line : copy + row * width;
        if (lines->gives_logarithms) {
            CLT_VECTORIZE
            for (clt_i64 i = 0; i < width; i++)
                results[i] = CLT_FN(log_of_share)(from[row * pitch + i], peaks[i], totals[i]);
        } else {
            CLT_VECTORIZE
            for (clt_i64 i = 0; i < width; i++)
                results[i] = CLT_NARROW(weights[row * width + i] * totals[i]);
        }
    }
    if (!direct) {
        const clt_block place = {(CLT_GLOBAL clt_u8 *)to, lines->to.line, lines->to.column};
        const clt_block turned = {(CLT_GLOBAL clt_u8 *)copy, width, 1};
        clt_copy_block(place, turned, part.count, width, sizeof(CLT_T));
    }
    return 0;
}
