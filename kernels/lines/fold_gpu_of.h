/* Template: a work-group folds lines, with a work-item for each lane. CLT_FOLD is as in fold_of.h.
 */

/* Every work-item of the group calls this, and gets the total of its mine line's lanes. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(across)(CLT_FOLD(total) total, clt_line_lane own, local ulong *shared) {
    local CLT_FOLD(total) *mine = (local CLT_FOLD(total) *)shared + get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    *mine = total;
    CLT_UNROLL
    for (int upper = CLT_LANES / 2; upper > 0; upper /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.lane < upper)
            *mine = CLT_FOLD(join)(*mine, mine[upper * own.lane_step]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return mine[-own.lane * own.lane_step];
}

/* The total of one lane's elements in a part. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(lane)(global const CLT_FOLD(item) * from, int count, clt_i64 stride, int lane,
                   const CLT_FOLD(context) * context) {
    CLT_FOLD(total) total = CLT_FOLD(nothing)();
    CLT_IN_TURN
#pragma unroll 8
    for (int i = lane; i < count; i += CLT_LANES)
        total = CLT_FOLD(join)(total, CLT_FOLD(load)(from[i * stride], i, context));
    return total;
}

/* CLT_FOLD(whole_line), for lines that have not been cut into parts. Every work-item of the group
 * calls this, and gets the total of its own line. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(line_in_group)(const clt_lines *lines, clt_line_lane own,
                            global const CLT_FOLD(item) * from, const CLT_FOLD(context) * context,
                            local ulong *shared) {
    const clt_i64 stride = lines->from.line;
    CLT_FOLD(total) kept = CLT_FOLD(nothing)();
    for (clt_i64 first = 0; first < lines->length; first += CLT_SPAN) {
        const int count = clt_larger(clt_smaller(CLT_SPAN, own.part.count - first), 0);
        const CLT_FOLD(total) of_lane =
            CLT_FOLD(lane)(from + first * stride, count, stride, own.lane, context);
        const CLT_FOLD(total) of_part = CLT_FOLD(across)(of_lane, own, shared);
        kept = first / CLT_SPAN % CLT_LANES == own.lane ? CLT_FOLD(join)(kept, of_part) : kept;
    }
    return CLT_FOLD(across)(kept, own, shared);
}
