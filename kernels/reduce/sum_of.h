/* Template: the sum of each part of a line, as an int64, a float32 or a float64. */
#include "kernels/reduce/reduce.h"

CLT_INLINE CLT_WIDE CLT_FN(sum_nothing)(void) {
    return 0;
}

CLT_INLINE CLT_WIDE CLT_FN(sum_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                     CLT_UNUSED const clt_order *order) {
    return CLT_WIDEN(item);
}

CLT_INLINE CLT_WIDE CLT_FN(sum_join)(CLT_WIDE a, CLT_WIDE b) {
    return CLT_WIDE_FN(add)(a, b);
}

CLT_INLINE void CLT_FN(sum_store)(const clt_lines *lines, clt_reduce_operands at,
                                  const clt_line_part *part, clt_i64 column, CLT_WIDE total) {
    const clt_i64 place = clt_place_of_total(lines, part, column);
    if (CLT_WIDE_IS_FLOAT)
        ((CLT_GLOBAL CLT_WIDE *)at.values)[place] = total;
    else
        ((CLT_GLOBAL clt_i64 *)at.values)[place] = (clt_i64)total;
}

typedef CLT_T CLT_FN(sum_item);
typedef CLT_WIDE CLT_FN(sum_total);
typedef clt_order CLT_FN(sum_context);
enum { CLT_FN(sum_lane_count) = CLT_PASTE(CLT_SUM_LANES_, CLT_WIDE_TAG) };

#define CLT_FOLD(name) CLT_FN(sum_##name)
#include "kernels/reduce/reduce_of.h"
#undef CLT_FOLD
