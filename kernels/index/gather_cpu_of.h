/* Template: a CPU's form of gather_of.h. */
#include "kernels/index/gather_of.h"
#include "kernels/tiles/tiles.h"

/* An item is a tile of results, which must be dense along dim 0. */
CLT_FORM(CLT_FN(gather_cpu), clt_gather_operands, clt_gather_geometry, plan) {
    const int rank = (int)clt_larger(plan->rank, 2);
    const clt_u64 limit = (clt_u64)plan->limit;
    const clt_i64 stride = plan->stride;
    const clt_i64 index_step = plan->strides[CLT_GATHER_INDEX][0];
    const clt_i64 input_step = plan->strides[CLT_GATHER_INPUT][0];
    clt_tile tile;
    clt_seek_tile(&tile, &plan->tiling, rank, plan->sizes, number);
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values +
                           clt_tile_offset(&tile, rank, plan->strides[CLT_GATHER_VALUES]);
    CLT_GLOBAL const clt_i64 *index =
        at.index + clt_tile_offset(&tile, rank, plan->strides[CLT_GATHER_INDEX]);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input +
                                   clt_tile_offset(&tile, rank, plan->strides[CLT_GATHER_INPUT]);
    const clt_i64 columns = tile.columns;
    const clt_i64 row_bytes = columns * (clt_i64)sizeof(CLT_T);
    /* If one index serves a whole dense row, the loop checks that index once and the row is
     * copied. */
    const bool copies_rows = index_step == 0 && input_step == 1 && row_bytes >= CLT_CHUNK_BYTES;
    const clt_i64 line_bytes =
        stride == 1 && input_step == 0 ? plan->limit * (clt_i64)sizeof(CLT_T) : 0;
    const clt_i64 prefetch_step = clt_quotient(line_bytes + columns - 1, columns);
    for (clt_i64 row = 0; row < tile.rows; row++) {
        /* Scattered reads of a dense line would each wait for memory. So each read prefetches a
         * piece of the next line, which is cached by the time it is needed. */
        size_t next = (size_t)from + plan->strides[CLT_GATHER_INPUT][1] * sizeof(CLT_T);
        for (clt_i64 i = 0; i < (copies_rows ? 1 : columns); i++, next += prefetch_step) {
            clt_prefetch(next, 1);
            if ((clt_u64)index[i * index_step] >= limit)
                return 1;
            to[i] = from[i * input_step + index[i * index_step] * stride];
        }
        if (copies_rows)
            clt_copy_run((CLT_GLOBAL clt_u8 *)to,
                         (CLT_GLOBAL const clt_u8 *)(from + *index * stride), row_bytes);
        to += plan->strides[CLT_GATHER_VALUES][1];
        index += plan->strides[CLT_GATHER_INDEX][1];
        from += plan->strides[CLT_GATHER_INPUT][1];
    }
    return 0;
}
