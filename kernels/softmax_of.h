/* Routine: the softmax of whole lines, with the same bits as the separate ops that
 * host/ops/softmax.c runs for the reference and for lines that do not suit. */

#define CLT_FOLD_LANES CLT_LANES
#define CLT_TOTAL CLT_WIDE

/* The peak may ignore a NaN, which reaches every result through the sum. */
#define CLT_FOLD(name) CLT_FN(peak_##name)
#define CLT_ITEM CLT_T
CLT_INLINE CLT_WIDE CLT_FOLD(nothing)(void) {
    return -INFINITY;
}
CLT_INLINE CLT_WIDE CLT_FOLD(load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                   CLT_UNUSED const clt_order *order) {
    return CLT_WIDEN(item);
}
CLT_INLINE CLT_WIDE CLT_FOLD(join)(CLT_WIDE a, CLT_WIDE b) {
    return CLT_WIDE_FN(at_least)(a, b);
}
#include "fold_of.h"
#undef CLT_FOLD
#undef CLT_ITEM

#define CLT_FOLD(name) CLT_FN(weights_##name)
#define CLT_ITEM CLT_WIDE
CLT_INLINE CLT_WIDE CLT_FOLD(nothing)(void) {
    return 0;
}
CLT_INLINE CLT_WIDE CLT_FOLD(load)(CLT_WIDE item, CLT_UNUSED clt_i64 position,
                                   CLT_UNUSED const clt_order *order) {
    return item;
}
CLT_INLINE CLT_WIDE CLT_FOLD(join)(CLT_WIDE a, CLT_WIDE b) {
    return a + b;
}
#include "fold_of.h"
#undef CLT_FOLD
#undef CLT_ITEM
#undef CLT_TOTAL
#undef CLT_FOLD_LANES

CLT_INLINE CLT_WIDE CLT_FN(weight)(CLT_T item, CLT_WIDE peak) {
    return CLT_WIDE_FN(exp)(CLT_WIDEN(item) - peak);
}

#if CLT_CPU_SHAPED

/* The scratch holds the parts' sums, and then the weights unless they fit in the results' place. */
CLT_INLINE void CLT_FN(softmax_line)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                     clt_i64 length, CLT_GLOBAL CLT_WIDE *sums) {
    CLT_GLOBAL CLT_WIDE *weights =
        sizeof(CLT_T) == sizeof(CLT_WIDE) ? (CLT_GLOBAL CLT_WIDE *)to : sums + CLT_SPAN;
    const CLT_WIDE peak = CLT_FN(peak_line)(from, length, 1, 0);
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
        sums[parts++] = CLT_FN(weights_line)(weights + first, count, 1, 0);
    }
    const CLT_WIDE scale =
        CLT_WIDE_FN(divide)(1, parts == 1 ? *sums : CLT_FN(weights_line)(sums, parts, 1, 0));
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < length; i++)
        to[i] = CLT_NARROW(weights[i] * scale);
}

/* The scratch holds the totals, the weights, and a copy of the block. */
CLT_TILE(softmax, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + part.to;
    CLT_GLOBAL CLT_WIDE *totals = (CLT_GLOBAL CLT_WIDE *)scratch;
    if (clt_tile_is_a_line(lines)) {
        CLT_FN(softmax_line)(to, (CLT_GLOBAL const CLT_T *)at.input + part.from, part.count,
                             totals);
        return 0;
    }
    const clt_i64 width = part.width;
    CLT_GLOBAL CLT_WIDE *weights = (CLT_GLOBAL CLT_WIDE *)(scratch + lines->totals_bytes);
    CLT_GLOBAL CLT_T *copy = (CLT_GLOBAL CLT_T *)(weights + part.count * width);
    clt_i64 pitch = 0;
    CLT_GLOBAL const CLT_T *from =
        clt_read_block(&pitch, lines, &part, at.input, sizeof(CLT_T), (CLT_GLOBAL clt_u8 *)copy);
    CLT_FN(peak_block)(totals, from, part.count, width, pitch, 1, 0);
    for (clt_i64 row = 0; row < part.count; row++) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < width; i++)
            weights[row * width + i] = CLT_FN(weight)(from[row * pitch + i], totals[i]);
    }
    CLT_FN(weights_block)(totals, weights, part.count, width, width, CLT_LANES, 0);
    for (clt_i64 i = 0; i < width; i++)
        totals[i] = CLT_WIDE_FN(divide)(1, totals[i]);

    const bool direct = lines->to.column == 1;
    for (clt_i64 row = 0; row < part.count; row++) {
        CLT_GLOBAL CLT_T *results = direct ? to + row * lines->to.line : copy + row * width;
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < width; i++)
            results[i] = CLT_NARROW(weights[row * width + i] * totals[i]);
    }
    if (!direct) {
        const clt_block place = {(CLT_GLOBAL clt_u8 *)to, lines->to.line, lines->to.column};
        const clt_block turned = {(CLT_GLOBAL clt_u8 *)copy, width, 1};
        clt_copy_block(place, turned, part.count, width, sizeof(CLT_T));
    }
    return 0;
}

#else

/* A line has at most CLT_LANES parts, and each lane keeps the sum of one. */
CLT_TEAM(softmax, clt_lines, lines) {
    const clt_seat seat = clt_find_seat(lines, number);
    const int length = seat.part.count;
    const clt_i64 stride = lines->from.line;
    global const CLT_T *from = (global const CLT_T *)at.input + seat.part.from;
    const CLT_WIDE peak =
        CLT_FN(peak_across)(CLT_FN(peak_lane)(from, length, stride, seat.lane, 0), seat, shared);
    shared += GROUP_SIZE; /* PoCL 7 loads the peak again after each barrier, so it must stay */
    CLT_WIDE kept = 0;
    for (int part = 0; part * CLT_SPAN < lines->length; part++) {
        CLT_WIDE total = 0;
        CLT_IN_TURN
        for (int i = part * CLT_SPAN + seat.lane; i < min(length, (part + 1) * CLT_SPAN);
             i += CLT_LANES)
            total += CLT_FN(weight)(from[i * stride], peak);
        total = CLT_FN(weights_across)(total, seat, shared);
        kept = part == seat.lane ? total : kept;
    }
    const CLT_WIDE scale = CLT_WIDE_FN(divide)(1, CLT_FN(weights_across)(kept, seat, shared));
    global CLT_T *to = (global CLT_T *)at.values + seat.part.to;
    for (int i = seat.lane; i < length; i += CLT_LANES)
        to[i * lines->to.line] = CLT_NARROW(CLT_FN(weight)(from[i * stride], peak) * scale);
    return 0;
}

#endif
