/* Template: a CPU's form of adaptive_max_of.h. For each row of outputs it finds the maximum of
 * every input column, in long vectorised loops, and then the best column of each window. */
#include "kernels/pool/adaptive_max_of.h"
#include "kernels/tiles/blocks.h"

/* The highest rank in each of several columns or windows, and the input row that holds it. */
typedef struct {
    CLT_GLOBAL CLT_T *ranks;
    CLT_GLOBAL clt_i32 *rows;
} CLT_FN(maxima);

CLT_INLINE void CLT_FN(scan_columns)(CLT_FN(maxima) columns, CLT_GLOBAL const CLT_T *from,
                                     clt_i64 pitch, clt_window height, clt_i64 length,
                                     clt_order order) {
    for (clt_i64 i = 0; i < length; i++) {
        columns.ranks[i] = CLT_FN(lowest)();
        columns.rows[i] = (clt_i32)height.first;
    }
    for (clt_i64 h = height.first; h < height.end; h++) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++) {
            const CLT_T rank = CLT_FN(rank)(from[h * pitch + i], &order);
            const int wins = (rank > columns.ranks[i]) | (rank == (CLT_T)order.highest);
            columns.rows[i] = clt_choose_i32(wins, (clt_i32)h, columns.rows[i]);
            columns.ranks[i] = CLT_FN(maximum)(columns.ranks[i], rank);
        }
    }
}

/* Tells whether a later column's maximum replaces the best so far. Ties go by row-major order,
 * where the first number wins but the last NaN does, so the comparison of rows is reversed for
 * NaNs. */
CLT_INLINE int CLT_FN(later_column_wins)(CLT_T rank, clt_i32 row, CLT_T best, clt_i32 best_row,
                                         CLT_T nan_rank) {
    return (rank > best) | ((rank == best) & ((rank == nan_rank) ^ (row < best_row)));
}

/* Finds the maximum of each lane of a window. `chosen` gets the column that holds it, counted from
 * the window's first. */
CLT_INLINE void CLT_FN(scan_window)(CLT_FN(maxima) window, CLT_GLOBAL clt_i32 *chosen,
                                    CLT_FN(maxima) columns, clt_i64 taps, clt_i64 lanes,
                                    CLT_T nan_rank) {
    for (clt_i64 lane = 0; lane < lanes; lane++) {
        window.ranks[lane] = columns.ranks[lane];
        window.rows[lane] = columns.rows[lane];
        chosen[lane] = 0;
    }
    for (clt_i32 tap = 1; tap < taps; tap++) {
        CLT_VECTORIZE
        for (clt_i64 lane = 0; lane < lanes; lane++) {
            const CLT_T rank = columns.ranks[tap * lanes + lane];
            const clt_i32 row = columns.rows[tap * lanes + lane];
            const int wins = CLT_FN(later_column_wins)(rank, row, window.ranks[lane],
                                                       window.rows[lane], nan_rank);
            window.ranks[lane] = CLT_FN(maximum)(window.ranks[lane], rank);
            window.rows[lane] = clt_choose_i32(wins, row, window.rows[lane]);
            chosen[lane] = clt_choose_i32(wins, tap, chosen[lane]);
        }
    }
}

/* After the list of windows, the scratch has two arrays of ranks and three of int32. */
CLT_FORM(CLT_FN(adaptive_max_cpu), clt_pool_operands, clt_windows, windows) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_i64 lanes = pool->dims[CLT_LANE].input_size;
    const clt_i64 capacity = windows->capacity;
    const CLT_T nan_rank = (CLT_T)windows->order.highest;
    const clt_window_item item =
        clt_find_windows(pool, number, windows->rows, windows->columns, true);
    const clt_window_row across = clt_list_windows(windows, item.position[CLT_WIDTH], &scratch);
    CLT_GLOBAL CLT_T *ranks = (CLT_GLOBAL CLT_T *)scratch;
    CLT_GLOBAL clt_i32 *chosen = (CLT_GLOBAL clt_i32 *)(ranks + 2 * capacity);
    const CLT_FN(maxima) columns = {ranks, chosen + capacity};
    const CLT_FN(maxima) window = {ranks + capacity, chosen + 2 * capacity};
    const clt_i64 top = item.position[CLT_HEIGHT];
    for (clt_i64 h = top; h < clt_smaller(top + windows->rows, pool->dims[CLT_HEIGHT].output_size);
         h++) {
        CLT_FN(scan_columns)(
            columns, (CLT_GLOBAL const CLT_T *)at.input + item.from + across.left * lanes,
            pool->input.strides[CLT_HEIGHT], clt_window_at(&pool->dims[CLT_HEIGHT], h),
            (across.right - across.left) * lanes, windows->order);
        for (clt_i64 i = 0; i < across.count; i++) {
            const clt_window width = across.each[i];
            const clt_i64 skipped = (width.first - across.left) * lanes;
            const CLT_FN(maxima) own_columns = {columns.ranks + skipped, columns.rows + skipped};
            /* A constant 1 lets the compiler drop the loops over the lanes. */
            if (lanes == 1)
                CLT_FN(scan_window)(window, chosen, own_columns, width.end - width.first, 1,
                                    nan_rank);
            else
                CLT_FN(scan_window)(window, chosen, own_columns, width.end - width.first, lanes,
                                    nan_rank);
            const clt_i64 to = item.to + (h - top) * pool->values.strides[CLT_HEIGHT] + i * lanes;
            for (clt_i64 lane = 0; lane < lanes; lane++)
                CLT_FN(store_maximum)(pool, at, item.from + lane, to + lane, window.rows[lane],
                                      width.first + chosen[lane]);
        }
    }
    return 0;
}
