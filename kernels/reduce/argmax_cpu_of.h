/* Template: a CPU's form of argmax_of.h. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/reduce/argmax_of.h"

/* Returns the position of the first element with the highest rank. One loop that tracked both would
 * not vectorise. So it first finds the stretch of the line that holds that rank, and then searches
 * that stretch alone. */
CLT_INLINE clt_i32 CLT_FN(argmax_in_line)(CLT_GLOBAL const CLT_T *from, clt_i32 count,
                                          const clt_order *order) {
    const clt_i32 stretch = 256;
    clt_i32 start = 0;
    CLT_T best = CLT_FN(lowest)();
    for (clt_i32 first = 0; first < count; first += stretch) {
        clt_prefetch((size_t)(from + first) + 2 * CLT_PREFETCH_BYTES,
                     clt_smaller(stretch, count - first) * sizeof *from);
        const CLT_T rank = CLT_FN(rank_of_key)(
            CLT_FN(highest_key)(from + first, clt_smaller(stretch, count - first), order), order);
        start = rank > best ? first : start;
        best = CLT_FN(maximum)(best, rank);
    }
    /* The search compares keys, which are cheaper than ranks. The lowest key that has a rank is the
     * rank itself, except that the lowest rank also stands for every key below it. */
    const CLT_T least = best == (CLT_T)order->lowest ? CLT_FN(lowest)() : best;
    const clt_i32 end = (clt_i32)clt_smaller(start + stretch, count);
    clt_i32 found = end;
    /* The OR turns the position of a lesser element into the largest int32, with no branch. */
    for (clt_i32 i = start; i < end; i++)
        found = clt_minimum_i32(found, i | (CLT_FN(key)(from[i], order) < least ? 0x7fffffff : 0));
    return found;
}

CLT_FORM(CLT_FN(argmax_cpu), clt_reduce_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_order order = lines->order;
    if (clt_tile_is_a_line(lines)) {
        CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
        const CLT_FN(candidate) best = {0,
                                        CLT_FN(argmax_in_line)(from, (clt_i32)part.count, &order)};
        CLT_FN(argmax_store)(lines, at, &part, 0, best);
        return 0;
    }
    clt_i64 pitch = 0;
    CLT_GLOBAL CLT_T *ranks = (CLT_GLOBAL CLT_T *)scratch;
    CLT_GLOBAL clt_i32 *positions = (CLT_GLOBAL clt_i32 *)(scratch + lines->totals_bytes / 2);
    CLT_GLOBAL const CLT_T *from = clt_read_block(&pitch, lines, &part, at.input, sizeof(CLT_T),
                                                  scratch + lines->totals_bytes);
    for (clt_i64 column = 0; column < part.width; column++) {
        ranks[column] = CLT_FN(lowest)();
        positions[column] = 0;
    }
    for (clt_i32 row = 0; row < part.count; row++) {
        CLT_VECTORIZE
        for (clt_i64 column = 0; column < part.width; column++) {
            const CLT_T rank = CLT_FN(rank)(from[column], &order);
            positions[column] = clt_choose_i32(rank > ranks[column], row, positions[column]);
            ranks[column] = CLT_FN(maximum)(ranks[column], rank);
        }
        from += pitch;
    }
    for (clt_i64 column = 0; column < part.width; column++) {
        const CLT_FN(candidate) best = {0, positions[column]};
        CLT_FN(argmax_store)(lines, at, &part, column, best);
    }
    return 0;
}
