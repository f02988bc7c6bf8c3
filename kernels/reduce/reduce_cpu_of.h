/* Template: a CPU's form of a reduction. CLT_FOLD is as in reduce_of.h. */
#include "kernels/lines/fold_cpu_of.h"

/* Folds a part that is dense in memory. A fold with one lane would not vectorise if its loop
 * prefetched, so it goes in stretches and prefetches between them. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(dense_line)(CLT_GLOBAL const CLT_T *from, clt_i64 count, const clt_order *order) {
    if (CLT_FOLD(lane_count) > 1)
        return CLT_FOLD(part)(from, count, 1, order);
    const clt_i64 stretch = CLT_PREFETCH_BYTES / 2 / sizeof *from;
    CLT_FOLD(total) total = CLT_FOLD(nothing)();
    CLT_AS_WRITTEN
    for (clt_i64 first = 0; first < count; first += stretch) {
        const clt_i64 length = clt_smaller(stretch, count - first);
        clt_prefetch((size_t)(from + first) + 2 * CLT_PREFETCH_BYTES, length * sizeof *from);
        total = CLT_FOLD(join)(total, CLT_FOLD(part)(from + first, length, 1, order));
    }
    return total;
}

CLT_FORM(CLT_FOLD(cpu), clt_reduce_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_order order = lines->order;
    if (clt_tile_is_a_line(lines)) {
        CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
        CLT_FOLD(store)(lines, at, &part, 0, CLT_FOLD(dense_line)(from, part.count, &order));
        return 0;
    }
    clt_i64 pitch = 0;
    CLT_GLOBAL CLT_FOLD(total) *totals = (CLT_GLOBAL CLT_FOLD(total) *)scratch;
    CLT_GLOBAL const CLT_T *from = clt_read_block(&pitch, lines, &part, at.input, sizeof(CLT_T),
                                                  scratch + lines->totals_bytes);
    CLT_FOLD(block)(totals, from, part.count, part.width, pitch, lines->lanes, &order);
    /* No store can alias a private copy, so the loop need not load its fields again. */
    const clt_lines lines_copy = *lines;
    CLT_VECTORIZE
    for (clt_i64 column = 0; column < part.width; column++)
        CLT_FOLD(store)(&lines_copy, at, &part, column, totals[column]);
    return 0;
}
