/* Template: the first element with the highest rank in each part of a line, and its index. If the
 * elements are the best of earlier parts, at.index has their indices. */
#include "kernels/reduce/reduce.h"

typedef struct {
    CLT_T rank;
    clt_i32 position;
} CLT_FN(candidate);

/* The last possible position makes this lose a tie with any real element. */
CLT_INLINE CLT_FN(candidate) CLT_FN(argmax_nothing)(void) {
    const CLT_FN(candidate) nothing = {CLT_FN(lowest)(), 0x7fffffff};
    return nothing;
}

CLT_INLINE CLT_FN(candidate)
    CLT_FN(argmax_load)(CLT_T item, clt_i64 position, const clt_order *order) {
    const CLT_FN(candidate) loaded = {CLT_FN(rank)(item, order), (clt_i32)position};
    return loaded;
}

CLT_INLINE CLT_FN(candidate) CLT_FN(argmax_join)(CLT_FN(candidate) a, CLT_FN(candidate) b) {
    const bool b_wins = (b.rank > a.rank) | ((b.rank == a.rank) & (b.position < a.position));
    const CLT_FN(candidate) joined = {b_wins ? b.rank : a.rank, b_wins ? b.position : a.position};
    return joined;
}

/* The value is read from the input again, because a rank does not keep the sign of a zero or the
 * bits of a NaN. */
CLT_INLINE void CLT_FN(argmax_store)(const clt_lines *lines, clt_reduce_operands at,
                                     const clt_line_part *part, clt_i64 column,
                                     CLT_FN(candidate) best) {
    /* A driver that mishandles local memory must fail its probe, and not crash in it. */
    const clt_i64 position = clt_smaller((clt_u32)best.position, part->count - 1);
    const clt_i64 from = part->from + position * lines->from.line + column * lines->from.column;
    const clt_i64 place = clt_place_of_total(lines, part, column);
    ((CLT_GLOBAL CLT_T *)at.values)[place] = ((CLT_GLOBAL const CLT_T *)at.input)[from];
    at.indices[place] = at.index ? at.index[from] : lines->origin + part->first + position;
}

typedef CLT_T CLT_FN(argmax_item);
typedef CLT_FN(candidate) CLT_FN(argmax_total);
typedef clt_order CLT_FN(argmax_context);
enum { CLT_FN(argmax_lane_count) = 1 };

#define CLT_FOLD(name) CLT_FN(argmax_##name)
#include "kernels/reduce/reduce_of.h"
#undef CLT_FOLD
