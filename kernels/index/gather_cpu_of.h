/* Template: a CPU's form of gather_of.h. */
#include "kernels/index/gather_of.h"
#include "kernels/tiles/tiles.h"

/* The start of a row of a tile in each operand. */
typedef struct {
    CLT_GLOBAL CLT_T *to;
    CLT_GLOBAL const clt_i64 *index;
    CLT_GLOBAL const CLT_T *from;
} CLT_FN(gather_row);

CLT_INLINE void CLT_FN(next_gather_row)(CLT_FN(gather_row) *row, const clt_gather_geometry *plan) {
    row->to += plan->strides[CLT_GATHER_VALUES][1];
    row->index += plan->strides[CLT_GATHER_INDEX][1];
    row->from += plan->strides[CLT_GATHER_INPUT][1];
}

/* For dense rows that have one index each. This and the next function return true if they meet a
 * bad index. */
CLT_INLINE bool CLT_FN(gather_whole_rows)(const clt_gather_geometry *plan, CLT_FN(gather_row) row,
                                          clt_i64 rows, clt_i64 row_bytes) {
    const clt_i64 prefetched = clt_smaller(row_bytes, 512);
    const clt_i64 lead = clt_smaller(clt_quotient(CLT_PREFETCH_BYTES, prefetched), 16);
    const size_t stride_bytes = (size_t)plan->stride * sizeof(CLT_T);
    for (clt_i64 left = rows; left > 0; left--) {
        const clt_i64 ahead = clt_smaller(lead, left - 1);
        const size_t later = (size_t)row.index[ahead * plan->strides[CLT_GATHER_INDEX][1]];
        clt_prefetch((size_t)(row.from + ahead * plan->strides[CLT_GATHER_INPUT][1]) +
                         later * stride_bytes,
                     prefetched);
        const clt_i64 index = *row.index;
        if ((clt_u64)index >= (clt_u64)plan->limit)
            return true;
        clt_copy_run((CLT_GLOBAL clt_u8 *)row.to,
                     (CLT_GLOBAL const clt_u8 *)(row.from + index * plan->stride), row_bytes);
        CLT_FN(next_gather_row)(&row, plan);
    }
    return false;
}

/* Scattered reads of a dense line would each wait for memory. So if prefetch_step is not 0, each
 * read prefetches that many more bytes of the next line, which is cached by the time it is needed.
 */
CLT_INLINE bool CLT_FN(gather_elements)(const clt_gather_geometry *plan, CLT_FN(gather_row) row,
                                        clt_i64 rows, clt_i64 columns, clt_i64 prefetch_step) {
    const clt_u64 limit = (clt_u64)plan->limit;
    const clt_i64 stride = plan->stride;
    const clt_i64 index_step = plan->strides[CLT_GATHER_INDEX][0];
    const clt_i64 input_step = plan->strides[CLT_GATHER_INPUT][0];
    for (clt_i64 left = rows; left > 0; left--) {
        const size_t next = (size_t)row.from + plan->strides[CLT_GATHER_INPUT][1] * sizeof(CLT_T);
        for (clt_i64 i = 0; i < columns; i++) {
            clt_prefetch(next + i * prefetch_step, prefetch_step != 0);
            const clt_i64 index = row.index[i * index_step];
            if ((clt_u64)index >= limit)
                return true;
            row.to[i] = row.from[i * input_step + index * stride];
        }
        CLT_FN(next_gather_row)(&row, plan);
    }
    return false;
}

/* An item is a tile of results, which must be dense along dim 0. */
CLT_FORM(CLT_FN(gather_cpu), clt_gather_operands, clt_gather_geometry, plan) {
    const int rank = (int)clt_larger(plan->rank, 2);
    clt_tile tile;
    clt_seek_tile(&tile, &plan->tiling, rank, plan->sizes, number);
    const CLT_FN(gather_row) first = {
        (CLT_GLOBAL CLT_T *)at.values +
            clt_tile_offset(&tile, rank, plan->strides[CLT_GATHER_VALUES]),
        at.index + clt_tile_offset(&tile, rank, plan->strides[CLT_GATHER_INDEX]),
        (CLT_GLOBAL const CLT_T *)at.input +
            clt_tile_offset(&tile, rank, plan->strides[CLT_GATHER_INPUT])};
    const clt_i64 input_step = plan->strides[CLT_GATHER_INPUT][0];
    const clt_i64 row_bytes = tile.columns * (clt_i64)sizeof(CLT_T);
    if (plan->strides[CLT_GATHER_INDEX][0] == 0 && input_step == 1 && row_bytes >= CLT_CHUNK_BYTES)
        return CLT_FN(gather_whole_rows)(plan, first, tile.rows, row_bytes);

    /* The next line is worth prefetching only if there is one, and much of it will be read. */
    const clt_i64 line_bytes = plan->limit * (clt_i64)sizeof(CLT_T);
    if (plan->stride != 1 || input_step != 0 || plan->strides[CLT_GATHER_INPUT][1] == 0 ||
        line_bytes > tile.columns * CLT_CACHE_LINE)
        return CLT_FN(gather_elements)(plan, first, tile.rows, tile.columns, 0);
    return CLT_FN(gather_elements)(plan, first, tile.rows, tile.columns,
                                   clt_quotient(line_bytes + tile.columns - 1, tile.columns));
}
