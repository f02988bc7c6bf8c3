/* Template: a CPU's form of average_of.h. */
#include "kernels/pool/average_of.h"
#include "kernels/tiles/blocks.h"

/* Adds `rows` input rows to the sums, or starts the sums with them if `first` is set. Both are
 * constants at each call, so that the loop over the rows unrolls. */
CLT_INLINE void CLT_FN(add_rows)(CLT_GLOBAL CLT_WIDE *sums, CLT_GLOBAL const CLT_T *from,
                                 clt_i64 pitch, clt_i64 length, int rows, bool first) {
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < length; i++) {
        CLT_WIDE sum = first ? CLT_WIDEN(from[i]) : CLT_WIDE_FN(add)(sums[i], CLT_WIDEN(from[i]));
        CLT_UNROLL
        for (int row = 1; row < rows; row++)
            sum = CLT_WIDE_FN(add)(sum, CLT_WIDEN(from[i + row * pitch]));
        sums[i] = sum;
    }
}

/* Sums each input column over a window's depth and height. A pass takes up to three rows, to spare
 * loads and stores of the sums. */
CLT_INLINE void CLT_FN(add_columns)(CLT_GLOBAL CLT_WIDE *sums, CLT_GLOBAL const CLT_T *plane,
                                    const clt_i64 *strides, clt_window depth, clt_window height,
                                    clt_i64 length) {
    const clt_i64 pitch = strides[CLT_HEIGHT];
    for (clt_i64 d = depth.first; d < depth.end; d++) {
        for (clt_i64 h = height.first; h < height.end;) {
            CLT_GLOBAL const CLT_T *from = plane + d * strides[CLT_DEPTH] + h * pitch;
            const bool first = d == depth.first && h == height.first;
            const clt_i64 rows = clt_smaller(height.end - h, first ? 3 : 2);
            if (first && rows == 3)
                CLT_FN(add_rows)(sums, from, pitch, length, 3, true);
            else if (first && rows == 2)
                CLT_FN(add_rows)(sums, from, pitch, length, 2, true);
            else if (first)
                CLT_FN(add_rows)(sums, from, pitch, length, 1, true);
            else if (rows == 2)
                CLT_FN(add_rows)(sums, from, pitch, length, 2, false);
            else
                CLT_FN(add_rows)(sums, from, pitch, length, 1, false);
            h += rows;
        }
    }
}

/* What is needed to turn the columns' sums into one row of results. The sum of a column of padding
 * is zero. */
typedef struct {
    CLT_GLOBAL CLT_T *to;
    CLT_GLOBAL const CLT_WIDE *sums;  /* from the first window's start */
    CLT_GLOBAL const CLT_WIDE *sizes; /* each output's factor of the divisor */
    CLT_GLOBAL CLT_WIDE *totals;
    CLT_WIDE divisor;
    clt_i64 count;
} CLT_FN(average_row);

/* Averages a row that has one lane, in loops that are vectorised across the outputs. The final loop
 * adds the last `last_taps` taps and divides. If `has_earlier_taps` is set, each earlier tap gets a
 * loop of its own. The last three arguments are constants at each call. */
CLT_INLINE void CLT_FN(average_planar)(CLT_FN(average_row) row, clt_i64 taps, clt_i64 stride,
                                       int last_taps, bool has_earlier_taps) {
    for (clt_i64 tap = 0; has_earlier_taps && tap < taps - last_taps; tap++) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < row.count; i++)
            row.totals[i] = CLT_WIDE_FN(add)(tap ? row.totals[i] : 0, row.sums[i * stride + tap]);
    }
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < row.count; i++) {
        CLT_WIDE total = has_earlier_taps ? row.totals[i] : 0;
        CLT_UNROLL
        for (int tap = 0; tap < last_taps; tap++)
            total = CLT_WIDE_FN(add)(total, row.sums[i * stride + taps - last_taps + tap]);
        row.to[i] = CLT_FN(mean_of)(total, row.divisor * row.sizes[i]);
    }
}

/* Averages a row window by window, so it suits windows of any size. Its loops are vectorised across
 * the lanes, if there are several. `start` is the input column of the first sum. */
CLT_INLINE void CLT_FN(average_listed)(CLT_FN(average_row) row, CLT_GLOBAL const clt_window *each,
                                       clt_i64 start, clt_i64 lanes) {
    for (clt_i64 i = 0; i < row.count; i++) {
        CLT_GLOBAL const CLT_WIDE *sums = row.sums + (each[i].first - start) * lanes;
        const clt_i64 taps = each[i].end - each[i].first;
        const CLT_WIDE divisor = row.divisor * row.sizes[i];
        if (lanes == 1) {
            CLT_WIDE total = 0;
            CLT_IN_TURN
            for (clt_i64 tap = 0; tap < taps; tap++)
                total = CLT_WIDE_FN(add)(total, sums[tap]);
            row.to[i] = CLT_FN(mean_of)(total, divisor);
            continue;
        }
        for (clt_i64 tap = 0; tap < taps; tap++) {
            CLT_VECTORIZE
            for (clt_i64 lane = 0; lane < lanes; lane++)
                row.totals[lane] =
                    CLT_WIDE_FN(add)(tap ? row.totals[lane] : 0, sums[tap * lanes + lane]);
        }
        CLT_VECTORIZE
        for (clt_i64 lane = 0; lane < lanes; lane++)
            row.to[i * lanes + lane] = CLT_FN(mean_of)(row.totals[lane], divisor);
    }
}

/* Chooses the loop for a row. The commonest windows get loops with constant taps and strides. */
CLT_INLINE void CLT_FN(average_across)(CLT_FN(average_row) row, const clt_pool_dim *width,
                                       CLT_GLOBAL const clt_window *each, clt_i64 start,
                                       clt_i64 lanes) {
    const bool is_planar = lanes == 1 && width->taps > 1;
    const clt_i64 stride = is_planar ? width->stride : 0; /* 0 matches no planar loop */
    if (stride == 1 && width->taps == 3)
        CLT_FN(average_planar)(row, 3, 1, 3, false);
    else if (stride == 2 && width->taps == 2)
        CLT_FN(average_planar)(row, 2, 2, 2, false);
    else if (stride == 2 && width->taps == 3)
        CLT_FN(average_planar)(row, 3, 2, 3, false);
    else if (stride == 1)
        CLT_FN(average_planar)(row, width->taps, 1, 1, true);
    else
        CLT_FN(average_listed)(row, each, start, lanes);
}

/* After the list of windows, the scratch has three arrays of `capacity` elements: the sums, the
 * sizes and the totals. */
CLT_FORM(CLT_FN(average_cpu), clt_pool_operands, clt_windows, windows) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const clt_i64 lanes = pool->dims[CLT_LANE].input_size;
    const clt_window_item item =
        clt_find_windows(pool, number, windows->rows, windows->columns, true);
    const clt_window_row across = clt_list_windows(windows, item.position[CLT_WIDTH], &scratch);
    /* The sums cover the input columns [start, stop), padding included. An adaptive pool, which has
     * no taps, has no padding. */
    const clt_i64 start =
        width->taps ? item.position[CLT_WIDTH] * width->stride - width->padding : across.left;
    const clt_i64 stop =
        width->taps ? start + (across.count - 1) * width->stride + width->taps : across.right;
    CLT_GLOBAL CLT_WIDE *sums = (CLT_GLOBAL CLT_WIDE *)scratch;
    CLT_GLOBAL CLT_WIDE *sizes = sums + windows->capacity;
    for (clt_i64 i = 0; i < (stop - start) * lanes; i++)
        sums[i] = 0;
    for (clt_i64 i = 0; i < across.count; i++)
        sizes[i] = (CLT_WIDE)CLT_FN(window_size)(windows, across.each[i]);

    CLT_GLOBAL const CLT_T *plane =
        (CLT_GLOBAL const CLT_T *)at.input + item.from + across.left * lanes;
    CLT_FN(average_row) row = {(CLT_GLOBAL CLT_T *)at.values + item.to,
                               sums,
                               sizes,
                               sizes + windows->capacity,
                               0,
                               across.count};
    const clt_window depth = clt_window_at(&pool->dims[CLT_DEPTH], item.position[CLT_DEPTH]);
    const clt_i64 end =
        clt_smaller(item.position[CLT_HEIGHT] + windows->rows, pool->dims[CLT_HEIGHT].output_size);
    for (clt_i64 h = item.position[CLT_HEIGHT]; h < end; h++) {
        const clt_window height = clt_window_at(&pool->dims[CLT_HEIGHT], h);
        CLT_FN(add_columns)(sums + (across.left - start) * lanes, plane, pool->input.strides, depth,
                            height, (across.right - across.left) * lanes);
        row.divisor = CLT_FN(outer_divisor)(windows, depth, height);
        CLT_FN(average_across)(row, width, across.each, start, lanes);
        row.to += pool->values.strides[CLT_HEIGHT];
    }
    return 0;
}
