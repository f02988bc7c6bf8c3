/* Template: the reference form of a stage (stage.h). Its parameter is that of fold_of.h. */
#include "kernels/pool/stages/fold_of.h"

typedef struct {
    CLT_TOTAL total;
    clt_i64 index;
} CLT_FN(indexed_total);

CLT_INLINE CLT_FN(indexed_total) CLT_FN(no_taps)(void) {
    const CLT_FN(indexed_total) empty = {CLT_FN(empty_total)(), -1};
    return empty;
}

CLT_INLINE void CLT_FN(append)(CLT_FN(indexed_total) *earlier, CLT_FN(indexed_total) later) {
    if (CLT_FN(join)(&earlier->total, later.total, earlier->index < 0))
        earlier->index = later.index;
}

/* `position` is the element's own index, which stands unless an earlier launch gave it one. */
CLT_INLINE CLT_FN(indexed_total)
    CLT_FN(load_tap)(clt_stage_operands at, clt_i64 offset, clt_i64 position) {
    const CLT_FN(indexed_total) tap = {CLT_TOTAL_OF(((CLT_GLOBAL const CLT_T *)at.input)[offset]),
                                       at.input_indices ? at.input_indices[offset] : position};
    return tap;
}

/* Combines the taps of a box in row-major order. `plane` is the offset of the box's plane. */
CLT_INLINE void CLT_FN(append_box)(CLT_FN(indexed_total) *result, const clt_pool_geometry *pool,
                                   clt_stage_operands at, clt_i64 plane, clt_tap_range depth,
                                   clt_tap_range height, clt_tap_range width) {
    const clt_pool_dim *dims = pool->dims;
    const clt_i64 *strides = pool->input.strides;
    for (clt_i64 d = depth.first; d < depth.end; d += dims[CLT_DEPTH].dilation) {
        CLT_ROLLED
        for (clt_i64 h = height.first; h < height.end; h += dims[CLT_HEIGHT].dilation) {
            const clt_i64 row = plane + d * strides[CLT_DEPTH] + h * strides[CLT_HEIGHT];
            const clt_i64 row_index =
                (d * dims[CLT_HEIGHT].input_size + h) * dims[CLT_WIDTH].input_size;
            CLT_ROLLED
            for (clt_i64 w = width.first; w < width.end; w += dims[CLT_WIDTH].dilation)
                CLT_FN(append)(result,
                               CLT_FN(load_tap)(at, row + w * strides[CLT_WIDTH], row_index + w));
        }
    }
}

/* An item is an output. A sum adds up each column, and then the columns. */
CLT_FORM(CLT_STAGE_FORM(stage_reference), clt_stage_operands, clt_pool_stage, stage) {
    const clt_pool_geometry *pool = &stage->pool;
    clt_i64 position[CLT_POOL_RANK];
    clt_i64 plane = 0;
    clt_i64 value_offset = 0;
    clt_i64 index_offset = 0;
    CLT_UNROLL
    for (int d = CLT_LANE; d >= 0; d--) {
        position[d] = clt_take_digit(&number, clt_stage_outputs(stage, d));
        value_offset += position[d] * pool->values.strides[d];
        index_offset += position[d] * pool->indices.strides[d];
        if (d < CLT_DEPTH || d == CLT_LANE)
            plane += position[d] * pool->input.strides[d];
    }
    const clt_pool_finish *finish = &stage->finish;
    CLT_TOTAL divisor = 1;
    if (CLT_POOL_SUMS && finish->division.applies)
        divisor = CLT_FN(divisor_of)(&finish->division,
                                     clt_counted_size(finish, CLT_DEPTH, position[CLT_DEPTH]) *
                                         clt_counted_size(finish, CLT_HEIGHT, position[CLT_HEIGHT]),
                                     clt_counted_size(finish, CLT_WIDTH, position[CLT_WIDTH]));
    const clt_tap_range depth = clt_stage_taps(stage, CLT_DEPTH, position[CLT_DEPTH]);
    const clt_tap_range height = clt_stage_taps(stage, CLT_HEIGHT, position[CLT_HEIGHT]);
    const clt_tap_range width = clt_stage_taps(stage, CLT_WIDTH, position[CLT_WIDTH]);

    CLT_FN(indexed_total) result = CLT_FN(no_taps)();
#if CLT_POOL_SUMS
    CLT_ROLLED
    for (clt_i64 w = width.first; w < width.end; w++) {
        const clt_tap_range one = {w, w + 1};
        CLT_FN(indexed_total) column = CLT_FN(no_taps)();
        CLT_FN(append_box)(&column, pool, at, plane, depth, height, one);
        CLT_FN(append)(&result, column);
    }
#else
    CLT_FN(append_box)(&result, pool, at, plane, depth, height, width);
#endif
    CLT_FN(store_total)(at.values, value_offset, result.total, &finish->division, divisor);
    if (at.indices)
        at.indices[index_offset] = result.index;
    return 0;
}
