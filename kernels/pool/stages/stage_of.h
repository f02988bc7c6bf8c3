/* Template: the reference form of a stage (stage.h). Its parameter is that of fold_of.h. */
#include "kernels/pool/scan_of.h"
#include "kernels/pool/stages/fold_of.h"

/* Adds up each column of a box, and then the columns. */
CLT_INLINE CLT_TOTAL CLT_FN(add_up_box)(const clt_pool_geometry *pool,
                                        CLT_GLOBAL const CLT_T *first, clt_tap_counts counts) {
    CLT_TOTAL total = 0;
    clt_tap_counts tap;
    CLT_ROLLED
    for (tap.width = 0; tap.width < counts.width; tap.width++) {
        CLT_TOTAL column = 0;
        CLT_ROLLED
        for (tap.depth = 0; tap.depth < counts.depth; tap.depth++) {
            CLT_ROLLED
            for (tap.height = 0; tap.height < counts.height; tap.height++)
                CLT_FN(join)(&column, CLT_TOTAL_OF(first[clt_tap_offset(pool, tap)]), false);
        }
        CLT_FN(join)(&total, column, false);
    }
    return total;
}

/* An item is an output. */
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
    const clt_tap_box box =
        clt_make_tap_box(pool, plane, clt_stage_taps(stage, CLT_DEPTH, position[CLT_DEPTH]),
                         clt_stage_taps(stage, CLT_HEIGHT, position[CLT_HEIGHT]),
                         clt_stage_taps(stage, CLT_WIDTH, position[CLT_WIDTH]));
    CLT_GLOBAL const CLT_T *first = (CLT_GLOBAL const CLT_T *)at.input + box.offset;
    clt_tap_counts winner = {-1, 0, 0};
#if CLT_POOL_SUMS
    const CLT_TOTAL total = CLT_FN(add_up_box)(pool, first, box.counts);
#else
    const CLT_TOTAL total = CLT_FN(scan_for_maximum)(&winner, pool, first, box.counts);
#endif
    CLT_FN(store_total)(at.values, value_offset, total, &finish->division, divisor);
    if (CLT_POOL_SUMS || !at.indices)
        return 0;
    if (winner.depth < 0)
        at.indices[index_offset] = -1;
    else if (at.input_indices)
        at.indices[index_offset] = at.input_indices[box.offset + clt_tap_offset(pool, winner)];
    else
        at.indices[index_offset] = box.index + clt_tap_index(pool->dims, winner);
    return 0;
}
