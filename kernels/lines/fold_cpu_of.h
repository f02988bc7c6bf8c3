/* Template: a CPU folds lines that lie side by side. CLT_FOLD is as in fold_of.h. */

/* Folds `runs` runs of `length`, which lie `step` apart, into as many totals. */
CLT_INLINE void CLT_FOLD(runs)(CLT_GLOBAL CLT_FOLD(total) * totals,
                               CLT_GLOBAL const CLT_FOLD(item) * from, clt_i64 runs, clt_i64 length,
                               clt_i64 step, const CLT_FOLD(context) * context) {
    for (; runs >= 4; runs -= 4, from += 4 * step) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++) {
            CLT_FOLD(total) total = totals[i];
            CLT_UNROLL
            for (int run = 0; run < 4; run++)
                total = CLT_FOLD(join)(total, CLT_FOLD(load)(from[i + run * step], 0, context));
            totals[i] = total;
        }
    }
    for (; runs > 0; runs--, from += step) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++)
            totals[i] = CLT_FOLD(join)(totals[i], CLT_FOLD(load)(from[i], 0, context));
    }
}

/* Joins rows of totals into the first. They are the first `used` lanes, and the rest are empty. */
CLT_INLINE void CLT_FOLD(join_rows)(CLT_GLOBAL CLT_FOLD(total) * totals, clt_i64 used,
                                    clt_i64 width, clt_i64 lanes) {
    for (clt_i64 upper = lanes / 2; upper > 0; upper /= 2) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < (used - upper) * width; i++)
            totals[i] = CLT_FOLD(join)(totals[i], totals[i + upper * width]);
        used = clt_smaller(used, upper);
    }
}

/* Folds each column of a block into the first `width` totals. There is a row of them per lane. */
CLT_INLINE void CLT_FOLD(block)(CLT_GLOBAL CLT_FOLD(total) * totals,
                                CLT_GLOBAL const CLT_FOLD(item) * from, clt_i64 rows, clt_i64 width,
                                clt_i64 pitch, clt_i64 lanes, const CLT_FOLD(context) * context) {
    const clt_i64 used = clt_smaller(lanes, rows);
    for (clt_i64 i = 0; i < used * width; i++)
        totals[i] = CLT_FOLD(nothing)();
    /* A round gives one row to each lane. If the rows have no gaps, a round is one long run. That
     * takes two calls: for the whole rounds, and for the rows that are left. Otherwise each lane
     * takes a call. One loop makes the calls in both cases, so that a driver compiles the long body
     * once. */
    const clt_i64 rounds = rows / lanes;
    const clt_i64 rows_left = rows - rounds * lanes;
    const bool is_dense = pitch == width;
    for (clt_i64 call = 0; call < (is_dense ? 2 : used); call++) {
        clt_i64 first_lane = 0;
        clt_i64 first_row = 0;
        clt_i64 runs = rounds;
        clt_i64 rows_in_run = lanes;
        if (!is_dense) {
            first_lane = first_row = call;
            runs = rounds + (call < rows_left);
            rows_in_run = 1;
        } else if (call == 1) {
            first_row = rounds * lanes;
            runs = 1;
            rows_in_run = rows_left;
        }
        CLT_FOLD(runs)
        (totals + first_lane * width, from + first_row * pitch, runs, rows_in_run * width,
         lanes * pitch, context);
    }
    CLT_FOLD(join_rows)(totals, used, width, lanes);
}
