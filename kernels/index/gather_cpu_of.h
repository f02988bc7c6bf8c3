/* Template: a CPU's form of gather_of.h. */
#include "kernels/index/gather_of.h"
#include "kernels/tiles/tiles.h"

/* The results are dense along dim 0. */
CLT_FORM(CLT_FN(gather_cpu), clt_gather_operands, clt_gather_geometry, plan) {
    const int rank = (int)clt_larger(plan->rank, 2);
    const clt_u64 limit = (clt_u64)plan->limit;
    const clt_i64 stride = plan->stride;
    const clt_i64 index_step = plan->strides[1][0];
    const clt_i64 input_step = plan->strides[2][0];
    clt_tile tile;
    clt_seek_tile(&tile, &plan->tiling, rank, plan->sizes, number);
    CLT_GLOBAL CLT_T *to =
        (CLT_GLOBAL CLT_T *)at.values + clt_tile_offset(&tile, rank, plan->strides[0]);
    CLT_GLOBAL const clt_i64 *index = at.index + clt_tile_offset(&tile, rank, plan->strides[1]);
    CLT_GLOBAL const CLT_T *from =
        (CLT_GLOBAL const CLT_T *)at.input + clt_tile_offset(&tile, rank, plan->strides[2]);
    const clt_i64 columns = tile.columns;
    const clt_i64 row_bytes = columns * (clt_i64)sizeof(CLT_T);
    const bool copies_rows = index_step == 0 && input_step == 1 && row_bytes >= CLT_CHUNK_BYTES;
    const clt_i64 line_bytes =
        stride == 1 && input_step == 0 ? plan->limit * (clt_i64)sizeof(CLT_T) : 0;
    const clt_i64 bytes_per_pick = clt_quotient(line_bytes + columns - 1, columns);
    for (clt_i64 row = 0; row < tile.rows; row++) {
        /* Picks from a dense line would each wait for memory, so they ask for the next line. */
        size_t next = (size_t)from + plan->strides[2][1] * sizeof(CLT_T);
        for (clt_i64 i = 0; i < (copies_rows ? 1 : columns); i++, next += bytes_per_pick) {
            clt_prefetch(next, 1);
            if ((clt_u64)index[i * index_step] >= limit)
                return 1;
            to[i] = from[i * input_step + index[i * index_step] * stride];
        }
        if (copies_rows)
            clt_copy_run((CLT_GLOBAL clt_u8 *)to,
                         (CLT_GLOBAL const clt_u8 *)(from + *index * stride), row_bytes);
        to += plan->strides[0][1];
        index += plan->strides[1][1];
        from += plan->strides[2][1];
    }
    return 0;
}
