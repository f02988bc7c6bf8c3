/* Routine: the element with the highest key in each part of a line. */
#define CLT_FOLD(name) CLT_FN(extreme_##name)
#define CLT_TOTAL CLT_T
#define CLT_FOLD_LANES 1

CLT_INLINE CLT_T CLT_FOLD(nothing)(void) {
    return CLT_FN(lowest)();
}

CLT_INLINE CLT_T CLT_FOLD(load)(CLT_T item, CLT_UNUSED clt_i64 position, const clt_order *order) {
    return CLT_FN(key)(item, order);
}

CLT_INLINE CLT_T CLT_FOLD(join)(CLT_T a, CLT_T b) {
    return CLT_FN(maximum)(a, b);
}

CLT_INLINE void CLT_FOLD(store)(const clt_lines *lines, clt_task_memory at,
                                const clt_line_part *part, clt_i64 column, CLT_T key) {
    ((CLT_GLOBAL CLT_T *)at.values)[clt_place_of_total(lines, part, column)] =
        CLT_FN(bits_of_key)(key, &lines->order);
}

#include "fold_routine_of.h"
