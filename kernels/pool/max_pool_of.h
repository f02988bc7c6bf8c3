/* Template: max-pool by scanning each window. It is the reference, and takes any geometry. */
#include "kernels/pool/geometry.h"

/* An item is an output. */
CLT_FORM(CLT_FN(max_pool_reference), clt_pool_operands, clt_pool_geometry, pool) {
    const clt_pool_dim *dims = pool->dims;
    const clt_i64 *strides = pool->input.strides;
    clt_i64 position[CLT_POOL_RANK];
    clt_i64 value_offset = 0;
    clt_i64 index_offset = 0;
    CLT_UNROLL
    for (int dim = CLT_POOL_RANK - 1; dim >= 0; dim--) {
        position[dim] = clt_take_digit(&number, dims[dim].output_size);
        value_offset += position[dim] * pool->values.strides[dim];
        index_offset += position[dim] * pool->indices.strides[dim];
    }
    CLT_GLOBAL const CLT_T *input =
        (CLT_GLOBAL const CLT_T *)at.input + position[CLT_BATCH] * strides[CLT_BATCH] +
        position[CLT_GROUP] * strides[CLT_GROUP] + position[CLT_LANE] * strides[CLT_LANE];

    CLT_T best = CLT_FN(lowest)();
    clt_i64 best_index = -1;
    const clt_tap_range depth = clt_taps_inside(&dims[CLT_DEPTH], position[CLT_DEPTH]);
    const clt_tap_range height = clt_taps_inside(&dims[CLT_HEIGHT], position[CLT_HEIGHT]);
    const clt_tap_range width = clt_taps_inside(&dims[CLT_WIDTH], position[CLT_WIDTH]);
    for (clt_i64 d = depth.first; d < depth.end; d += dims[CLT_DEPTH].dilation) {
        CLT_ROLLED
        for (clt_i64 h = height.first; h < height.end; h += dims[CLT_HEIGHT].dilation) {
            const clt_i64 row = d * strides[CLT_DEPTH] + h * strides[CLT_HEIGHT];
            const clt_i64 row_index =
                (d * dims[CLT_HEIGHT].input_size + h) * dims[CLT_WIDTH].input_size;
            CLT_ROLLED
            for (clt_i64 w = width.first; w < width.end; w += dims[CLT_WIDTH].dilation) {
                const CLT_T tap = input[row + w * strides[CLT_WIDTH]];
                if (best_index < 0 || CLT_FN(beats)(tap, best)) {
                    best = tap;
                    best_index = row_index + w;
                }
            }
        }
    }
    ((CLT_GLOBAL CLT_T *)at.values)[value_offset] = best;
    if (at.indices)
        at.indices[index_offset] = best_index;
    return 0;
}
