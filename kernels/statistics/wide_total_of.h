/* Template: the types and the `store` of a reduction (kernels/reduce/reduce_of.h) whose totals have
 * the wide type, and are joined in the order of a sum. */

typedef CLT_T CLT_FOLD(item);
typedef CLT_WIDE CLT_FOLD(total);
typedef clt_order CLT_FOLD(context);
enum { CLT_FOLD(lane_count) = CLT_PASTE(CLT_SUM_LANES_, CLT_WIDE_TAG) };

CLT_INLINE void CLT_FOLD(store)(const clt_lines *lines, clt_reduce_operands at,
                                const clt_line_part *part, clt_i64 column, CLT_WIDE total) {
    ((CLT_GLOBAL CLT_WIDE *)at.values)[clt_place_of_total(lines, part, column)] = total;
}
