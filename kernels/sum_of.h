/* Routine: the sum of each part of a line, as an int64, a float32 or a float64. */
#define CLT_FOLD(name) CLT_FN(sum_##name)
#define CLT_TOTAL CLT_WIDE
#define CLT_FOLD_LANES CLT_PASTE(CLT_LANES_, CLT_WIDE_TAG)

CLT_INLINE CLT_WIDE CLT_FOLD(nothing)(void) {
    return 0;
}

CLT_INLINE CLT_WIDE CLT_FOLD(load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                   CLT_UNUSED const clt_order *order) {
    return CLT_WIDEN(item);
}

CLT_INLINE CLT_WIDE CLT_FOLD(join)(CLT_WIDE a, CLT_WIDE b) {
    return CLT_WIDE_FN(add)(a, b);
}

CLT_INLINE void CLT_FOLD(store)(const clt_lines *lines, clt_task_memory at,
                                const clt_line_part *part, clt_i64 column, CLT_WIDE total) {
    const clt_i64 place = clt_place_of_total(lines, part, column);
    if (CLT_WIDE_IS_FLOAT)
        ((CLT_GLOBAL CLT_WIDE *)at.values)[place] = total;
    else
        ((CLT_GLOBAL clt_i64 *)at.values)[place] = (clt_i64)total;
}

#include "fold_routine_of.h"
