/* Template: max-pool by scanning each window. It is the reference, and takes any geometry. */
#include "kernels/pool/scan_of.h"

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
    const clt_i64 plane = position[CLT_BATCH] * strides[CLT_BATCH] +
                          position[CLT_GROUP] * strides[CLT_GROUP] +
                          position[CLT_LANE] * strides[CLT_LANE];
    const clt_tap_box box =
        clt_make_tap_box(pool, plane, clt_taps_inside(&dims[CLT_DEPTH], position[CLT_DEPTH]),
                         clt_taps_inside(&dims[CLT_HEIGHT], position[CLT_HEIGHT]),
                         clt_taps_inside(&dims[CLT_WIDTH], position[CLT_WIDTH]));
    clt_tap_counts winner;
    ((CLT_GLOBAL CLT_T *)at.values)[value_offset] = CLT_FN(scan_for_maximum)(
        &winner, pool, (CLT_GLOBAL const CLT_T *)at.input + box.offset, box.counts);
    if (at.indices) {
        const clt_i64 best_index = winner.depth < 0 ? -1 : box.index + clt_tap_index(dims, winner);
        at.indices[index_offset] = best_index;
    }
    return 0;
}
