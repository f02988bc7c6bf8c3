/* Template: folds the elements of a line into one total, in the order that lines.h describes.
 *
 * Its parameter CLT_FOLD(name) names the fold's own things. These must exist already:
 *   item, total                    the types of an element and of a total
 *   context                        the type of what `load` needs to know besides
 *   lane_count                     a constant: CLT_LANES, or 1 if the order cannot matter
 *   nothing()                      the total of no elements
 *   load(item, position, context)  the total of one element
 *   join(a, b)                     the total of two totals */

CLT_INLINE CLT_FOLD(total) CLT_FOLD(join_lanes)(CLT_FOLD(total) * lanes) {
    CLT_UNROLL
    for (int upper = CLT_FOLD(lane_count) / 2; upper > 0; upper /= 2) {
        CLT_EACH_LANE
        for (int lane = 0; lane < upper; lane++)
            lanes[lane] = CLT_FOLD(join)(lanes[lane], lanes[lane + upper]);
    }
    return lanes[0];
}

/* The total of one part of a line. */
CLT_INLINE CLT_FOLD(total) CLT_FOLD(part)(CLT_GLOBAL const CLT_FOLD(item) * from, clt_i64 count,
                                          clt_i64 stride, const CLT_FOLD(context) * context) {
    CLT_FOLD(total) lanes[CLT_FOLD(lane_count)];
    CLT_UNROLL
    for (int lane = 0; lane < CLT_FOLD(lane_count); lane++)
        lanes[lane] = CLT_FOLD(nothing)();
    clt_i64 i = 0;
    for (; i + CLT_FOLD(lane_count) <= count; i += CLT_FOLD(lane_count)) {
#if CLT_FOR_CPU
        if (CLT_FOLD(lane_count) > 1)
            clt_prefetch((size_t)(from + i * stride) + 2 * CLT_PREFETCH_BYTES,
                         CLT_FOLD(lane_count) * sizeof *from);
#endif
        CLT_EACH_LANE
        for (int lane = 0; lane < CLT_FOLD(lane_count); lane++)
            lanes[lane] = CLT_FOLD(join)(
                lanes[lane], CLT_FOLD(load)(from[(i + lane) * stride], i + lane, context));
    }
    const int left = (int)(count - i);
    /* With masked loads, whole vectors are faster than a loop over what is left. */
    const int turns = CLT_FOR_CPU && !CLT_LINE_VECTORS ? left : CLT_FOLD(lane_count);
    CLT_EACH_LANE
    for (int lane = 0; lane < turns; lane++)
        lanes[lane] = CLT_FOLD(join)(
            lanes[lane], lane < left ? CLT_FOLD(load)(from[(i + lane) * stride], i + lane, context)
                                     : CLT_FOLD(nothing)());
    return CLT_FOLD(join_lanes)(lanes);
}

/* The total of a line of any length. The total of part number n goes to lane n % lane_count. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(whole_line)(CLT_GLOBAL const CLT_FOLD(item) * from, clt_i64 length, clt_i64 stride,
                         const CLT_FOLD(context) * context) {
    if (length <= CLT_SPAN)
        return CLT_FOLD(part)(from, length, stride, context);
    CLT_FOLD(total) lanes[CLT_FOLD(lane_count)];
    for (int lane = 0; lane < CLT_FOLD(lane_count); lane++)
        lanes[lane] = CLT_FOLD(nothing)();
    CLT_AS_WRITTEN
    for (clt_i64 first = 0; first < length; first += CLT_SPAN) {
        const int lane = (int)(first / CLT_SPAN % CLT_FOLD(lane_count));
        const clt_i64 count = clt_smaller(CLT_SPAN, length - first);
        lanes[lane] = CLT_FOLD(join)(lanes[lane],
                                     CLT_FOLD(part)(from + first * stride, count, stride, context));
    }
    return CLT_FOLD(join_lanes)(lanes);
}
