/* Template: a CPU's form of average_of.h. */
#include "kernels/pool/average_of.h"
#include "kernels/tiles/blocks.h"

/* Adds `rows` rows, a constant, to the sums, or to zeros if they are the first. */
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

CLT_INLINE void CLT_FN(add_columns)(CLT_GLOBAL CLT_WIDE *sums, CLT_GLOBAL const CLT_T *plane,
                                    const clt_i64 *strides, clt_window depth, clt_window height,
                                    clt_i64 length) {
    const clt_i64 pitch = strides[CLT_HEIGHT];
    for (clt_i64 d = depth.first; d < depth.end; d++) {
        for (clt_i64 h = height.first; h < height.end;) {
            CLT_GLOBAL const CLT_T *from = plane + d * strides[CLT_DEPTH] + h * pitch;
            const bool first = d == depth.first && h == height.first;
            const clt_i64 left = height.end - h;
            const clt_i64 rows = first ? clt_smaller(left, 3) : left >= 2 ? 2 : 1;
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

/* One row of results from the columns' sums, whose padding is zeros. */
typedef struct {
    CLT_GLOBAL CLT_T *to;
    CLT_GLOBAL const CLT_WIDE *sums;  /* from the first window's start */
    CLT_GLOBAL const CLT_WIDE *sizes; /* each output's factor of the divisor */
    CLT_GLOBAL CLT_WIDE *totals;
    CLT_WIDE divisor;
    clt_i64 count;
} CLT_FN(average_row);

/* Vectorised across the outputs. stride and last_taps, the taps of the final loop, are constants.
 */
CLT_INLINE void CLT_FN(average_planar)(CLT_FN(average_row) row, clt_i64 taps, clt_i64 stride,
                                       int last_taps, bool has_more) {
    for (clt_i64 tap = 0; has_more && tap < taps - last_taps; tap++) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < row.count; i++)
            row.totals[i] = CLT_WIDE_FN(add)(tap ? row.totals[i] : 0, row.sums[i * stride + tap]);
    }
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < row.count; i++) {
        CLT_WIDE total = has_more ? row.totals[i] : 0;
        CLT_UNROLL
        for (int tap = 0; tap < last_taps; tap++)
            total = CLT_WIDE_FN(add)(total, row.sums[i * stride + taps - last_taps + tap]);
        row.to[i] = CLT_FN(mean_of)(total, row.divisor * row.sizes[i]);
    }
}

/* Vectorised across the lanes, if there are several. `start` is the input position of the sums. */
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

CLT_INLINE void CLT_FN(average_across)(CLT_FN(average_row) row, const clt_pool_dim *width,
                                       CLT_GLOBAL const clt_window *each, clt_i64 start,
                                       clt_i64 lanes) {
    const clt_i64 stride = lanes == 1 && width->taps > 1 ? width->stride : 0;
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

/* After the list of windows, the scratch has three arrays of the capacity. */
CLT_FORM(CLT_FN(average_cpu), clt_pool_operands, clt_windows, windows) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const clt_i64 lanes = pool->dims[CLT_LANE].input_size;
    const clt_window_item item =
        clt_find_windows(pool, number, windows->rows, windows->columns, true);
    const clt_window_row across = clt_list_windows(windows, item.position[CLT_WIDTH], &scratch);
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
