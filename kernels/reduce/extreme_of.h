/* Template: the maximum or the minimum of each part of a line. Either is the element with the
 * highest key, since the launch's order decides which way the keys run. */
#include "kernels/reduce/reduce.h"

CLT_INLINE CLT_T CLT_FN(extreme_nothing)(void) {
    return CLT_FN(lowest)();
}

CLT_INLINE CLT_T CLT_FN(extreme_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                      const clt_order *order) {
    return CLT_FN(key)(item, order);
}

CLT_INLINE CLT_T CLT_FN(extreme_join)(CLT_T a, CLT_T b) {
    return CLT_FN(maximum)(a, b);
}

CLT_INLINE void CLT_FN(extreme_store)(const clt_lines *lines, clt_reduce_operands at,
                                      const clt_line_part *part, clt_i64 column, CLT_T key) {
    ((CLT_GLOBAL CLT_T *)at.values)[clt_place_of_total(lines, part, column)] =
        CLT_FN(bits_of_key)(key, &lines->order);
}

typedef CLT_T CLT_FN(extreme_item);
typedef CLT_T CLT_FN(extreme_total);
typedef clt_order CLT_FN(extreme_context);
enum { CLT_FN(extreme_lane_count) = 1 };

#define CLT_FOLD(name) CLT_FN(extreme_##name)
#include "kernels/reduce/reduce_of.h"
#undef CLT_FOLD
