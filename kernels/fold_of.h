/* Template: folds elements of the type CLT_ITEM into a CLT_TOTAL, in the order of routines.h.
 *
 * The includer names things with CLT_FOLD(name), and first defines:
 *   CLT_FOLD_LANES                          CLT_LANES, or 1 if the order cannot matter
 *   CLT_FOLD(nothing)()                     the total of no elements
 *   CLT_FOLD(load)(item, position, order)   the total of one
 *   CLT_FOLD(join)(a, b)                    the total of two totals */

CLT_INLINE CLT_TOTAL CLT_FOLD(line)(CLT_GLOBAL const CLT_ITEM *from, clt_i64 count, clt_i64 stride,
                                    const clt_order *order) {
    CLT_TOTAL lanes[CLT_FOLD_LANES];
    CLT_UNROLL
    for (int lane = 0; lane < CLT_FOLD_LANES; lane++)
        lanes[lane] = CLT_FOLD(nothing)();
    clt_i64 i = 0;
    for (; i + CLT_FOLD_LANES <= count; i += CLT_FOLD_LANES) {
#if CLT_CPU_SHAPED && CLT_FOLD_LANES > 1
        clt_prefetch((size_t)(from + i * stride) + 2 * CLT_PREFETCH_BYTES,
                     CLT_FOLD_LANES * sizeof *from);
#endif
        CLT_EACH_LANE
        for (int lane = 0; lane < CLT_FOLD_LANES; lane++)
            lanes[lane] = CLT_FOLD(join)(
                lanes[lane], CLT_FOLD(load)(from[(i + lane) * stride], i + lane, order));
    }
    const int left = (int)(count - i);
    /* With masked loads, whole vectors are faster than a loop over what is left. */
    const int turns = CLT_CPU_SHAPED && !CLT_LINE_VECTORS ? left : CLT_FOLD_LANES;
    CLT_EACH_LANE
    for (int lane = 0; lane < turns; lane++)
        lanes[lane] = CLT_FOLD(join)(
            lanes[lane], lane < left ? CLT_FOLD(load)(from[(i + lane) * stride], i + lane, order)
                                     : CLT_FOLD(nothing)());
    CLT_UNROLL
    for (int upper = CLT_FOLD_LANES / 2; upper > 0; upper /= 2) {
        CLT_EACH_LANE
        for (int lane = 0; lane < upper; lane++)
            lanes[lane] = CLT_FOLD(join)(lanes[lane], lanes[lane + upper]);
    }
    return lanes[0];
}

#if CLT_CPU_SHAPED

/* Folds `runs` runs of `length`, which lie `step` apart, into as many totals. */
CLT_INLINE void CLT_FOLD(runs)(CLT_GLOBAL CLT_TOTAL *totals, CLT_GLOBAL const CLT_ITEM *from,
                               clt_i64 runs, clt_i64 length, clt_i64 step, const clt_order *order) {
    for (; runs >= 4; runs -= 4, from += 4 * step) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++) {
            CLT_TOTAL total = totals[i];
            CLT_UNROLL
            for (int run = 0; run < 4; run++)
                total = CLT_FOLD(join)(total, CLT_FOLD(load)(from[i + run * step], 0, order));
            totals[i] = total;
        }
    }
    for (; runs > 0; runs--, from += step) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++)
            totals[i] = CLT_FOLD(join)(totals[i], CLT_FOLD(load)(from[i], 0, order));
    }
}

/* Folds each column of a block into the first `width` totals. There is a row of them per lane. */
CLT_INLINE void CLT_FOLD(block)(CLT_GLOBAL CLT_TOTAL *totals, CLT_GLOBAL const CLT_ITEM *from,
                                clt_i64 rows, clt_i64 width, clt_i64 pitch, clt_i64 lanes,
                                const clt_order *order) {
    clt_i64 used = clt_smaller(lanes, rows);
    for (clt_i64 i = 0; i < used * width; i++)
        totals[i] = CLT_FOLD(nothing)();
    /* Rows with no gaps are long runs: those of whole rounds of the lanes, and the rest. */
    const bool dense = pitch == width;
    const clt_i64 rounds = rows / lanes;
    for (clt_i64 turn = 0; turn < (dense ? 2 : used); turn++) {
        const clt_i64 rest = rows - rounds * lanes;
        const clt_i64 first_row = dense ? turn * rounds * lanes : turn;
        const clt_i64 runs = !dense ? rounds + (turn < rest) : turn ? 1 : rounds;
        const clt_i64 rows_in_run = !dense ? 1 : turn ? rest : lanes;
        CLT_FOLD(runs)
        (totals + (dense ? 0 : turn * width), from + first_row * pitch, runs, rows_in_run * width,
         lanes * pitch, order);
    }
    for (clt_i64 upper = lanes / 2; upper > 0; upper /= 2) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < (used - upper) * width; i++)
            totals[i] = CLT_FOLD(join)(totals[i], totals[i + upper * width]);
        used = clt_smaller(used, upper);
    }
}

#else

/* Every work-item of the group calls this, and gets the total of its own line's lanes. */
CLT_INLINE CLT_TOTAL CLT_FOLD(across)(CLT_TOTAL total, clt_seat seat, local ulong *shared) {
    local CLT_TOTAL *own = (local CLT_TOTAL *)shared + get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    *own = total;
    CLT_UNROLL
    for (int upper = CLT_LANES / 2; upper > 0; upper /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (seat.lane < upper)
            *own = CLT_FOLD(join)(*own, own[upper * seat.lane_step]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return own[-seat.lane * seat.lane_step];
}

/* One lane's share of a line. */
CLT_INLINE CLT_TOTAL CLT_FOLD(lane)(global const CLT_ITEM *from, int count, clt_i64 stride,
                                    int lane, const clt_order *order) {
    CLT_TOTAL total = CLT_FOLD(nothing)();
    CLT_IN_TURN
#pragma unroll 8
    for (int i = lane; i < count; i += CLT_LANES)
        total = CLT_FOLD(join)(total, CLT_FOLD(load)(from[i * stride], i, order));
    return total;
}

#endif
