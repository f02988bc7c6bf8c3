/* Template: the shapes of a routine that folds each part of a line (fold_of.h), and passes the
 * total to CLT_FOLD(store)(lines, at, part, column, total). */
#define CLT_ITEM CLT_T
#include "fold_of.h"

CLT_INLINE clt_u32 CLT_FOLD(one)(const clt_lines *lines, clt_task_memory at, clt_i64 number) {
    const clt_line_part part = clt_find_part(lines, number);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_FOLD(store)
    (lines, at, &part, 0, CLT_FOLD(line)(from, part.count, lines->from.line, &lines->order));
    return 0;
}

#if !CLT_CPU_SHAPED

CLT_INLINE clt_u32 CLT_FOLD(team)(const clt_lines *lines, clt_task_memory at, clt_i64 number,
                                  local ulong *shared) {
    const clt_seat seat = clt_find_seat(lines, number);
    global const CLT_T *from = (global const CLT_T *)at.input + seat.part.from;
    const CLT_TOTAL total = CLT_FOLD(across)(
        CLT_FOLD(lane)(from, seat.part.count, lines->from.line, seat.lane, &lines->order), seat,
        shared);
    if (seat.lane == 0 && seat.part.count > 0)
        CLT_FOLD(store)(lines, at, &seat.part, 0, total);
    return 0;
}

#elif !defined(CLT_FOLD_HAS_OWN_TILE)

/* With one lane, a loop that prefetched would not vectorise, so the line goes in stretches. */
CLT_INLINE CLT_TOTAL CLT_FOLD(dense_line)(CLT_GLOBAL const CLT_T *from, clt_i64 count,
                                          const clt_order *order) {
    if (CLT_FOLD_LANES > 1)
        return CLT_FOLD(line)(from, count, 1, order);
    const clt_i64 stretch = CLT_PREFETCH_BYTES / 2 / sizeof *from;
    CLT_TOTAL total = CLT_FOLD(nothing)();
    CLT_AS_WRITTEN
    for (clt_i64 first = 0; first < count; first += stretch) {
        const clt_i64 length = clt_smaller(stretch, count - first);
        clt_prefetch((size_t)(from + first) + 2 * CLT_PREFETCH_BYTES, length * sizeof *from);
        total = CLT_FOLD(join)(total, CLT_FOLD(line)(from + first, length, 1, order));
    }
    return total;
}

CLT_INLINE clt_u32 CLT_FOLD(tile)(const clt_lines *lines, clt_task_memory at, clt_i64 number,
                                  CLT_GLOBAL clt_u8 *scratch) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_order order = lines->order;
    if (clt_tile_is_a_line(lines)) {
        CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
        CLT_FOLD(store)(lines, at, &part, 0, CLT_FOLD(dense_line)(from, part.count, &order));
        return 0;
    }
    clt_i64 pitch = 0;
    CLT_GLOBAL CLT_TOTAL *totals = (CLT_GLOBAL CLT_TOTAL *)scratch;
    CLT_GLOBAL const CLT_T *from = clt_read_block(&pitch, lines, &part, at.input, sizeof(CLT_T),
                                                  scratch + lines->totals_bytes);
    CLT_FOLD(block)(totals, from, part.count, part.width, pitch, lines->lanes, &order);
    const clt_lines own = *lines; /* which no store can change */
    CLT_VECTORIZE
    for (clt_i64 column = 0; column < part.width; column++)
        CLT_FOLD(store)(&own, at, &part, column, totals[column]);
    return 0;
}

#endif

#undef CLT_ITEM
#undef CLT_TOTAL
#undef CLT_FOLD
#undef CLT_FOLD_LANES
#undef CLT_FOLD_HAS_OWN_TILE
