/* Template: a GPU's form of max_pool_backward_of.h. */
#include "kernels/pool/max_pool_backward_of.h"

/* Returns the range of outputs along a dim whose windows span an input position. */
CLT_INLINE clt_tap_range CLT_FN(outputs_over)(const clt_pool_dim *dim, clt_i64 position) {
    const clt_i64 beyond = position + dim->padding - (dim->taps - 1) * dim->dilation;
    const clt_tap_range range = {
        beyond > 0 ? clt_quotient(beyond + dim->stride - 1, dim->stride) : 0,
        clt_smaller(clt_quotient(position + dim->padding, dim->stride) + 1, dim->output_size)};
    return range;
}

/* Tells whether output number `number` has an index that its window does not span. The index -1,
 * which marks a window of padding alone, is allowed. */
CLT_INLINE bool CLT_FN(index_leaves_window)(const clt_pool_dim *dims, clt_i64 number,
                                            clt_i64 index) {
    bool outside = index < 0;
    /* The lane has no bearing on the window, so it is divided out of the number. */
    clt_take_digit(&number, dims[CLT_LANE].output_size);
    clt_i64 rest = outside ? 0 : index;
    CLT_UNROLL
    for (int d = CLT_WIDTH; d >= CLT_DEPTH; d--) {
        const clt_i64 start =
            clt_take_digit(&number, dims[d].output_size) * dims[d].stride - dims[d].padding;
        const clt_i64 tap = clt_take_digit(&rest, dims[d].input_size) - start;
        outside |= tap < 0 || tap > (dims[d].taps - 1) * dims[d].dilation;
    }
    return index != -1 && (outside || rest != 0);
}

/* Each work-item collects one input position's gradients from the windows over it, and so needs no
 * atomics. It would miss a gradient whose index lies outside its own window. So each work-item also
 * checks one output's index, and reports such an index as bad data. */
CLT_FORM(CLT_FN(max_pool_backward_gpu), clt_pool_backward_operands, clt_pool_geometry, pool) {
    const clt_pool_dim *dims = pool->dims;
    const bool has_bad_index =
        number < pool->count && CLT_FN(index_leaves_window)(dims, number, at.indices[number]);
    const clt_i64 lanes = dims[CLT_LANE].input_size;
    clt_i64 plane = number;
    const clt_i64 lane = clt_take_digit(&plane, lanes);
    const clt_i64 position = clt_take_digit(&plane, CLT_FN(plane_size)(dims, true));
    if (plane >= dims[CLT_BATCH].input_size * dims[CLT_GROUP].input_size)
        return has_bad_index;
    clt_i64 rest = position;
    const clt_tap_range width =
        CLT_FN(outputs_over)(&dims[CLT_WIDTH], clt_take_digit(&rest, dims[CLT_WIDTH].input_size));
    const clt_tap_range height =
        CLT_FN(outputs_over)(&dims[CLT_HEIGHT], clt_take_digit(&rest, dims[CLT_HEIGHT].input_size));
    const clt_tap_range depth = CLT_FN(outputs_over)(&dims[CLT_DEPTH], rest);
    CLT_T total = 0;
    for (clt_i64 d = depth.first; d < depth.end; d++) {
        for (clt_i64 h = height.first; h < height.end; h++) {
            const clt_i64 row =
                (plane * dims[CLT_DEPTH].output_size + d) * dims[CLT_HEIGHT].output_size + h;
            CLT_IN_TURN
            for (clt_i64 w = width.first; w < width.end; w++) {
                const clt_i64 output = (row * dims[CLT_WIDTH].output_size + w) * lanes + lane;
                if (at.indices[output] == position)
                    total = CLT_FN(accumulate)(total, ((global const CLT_T *)at.gradients)[output]);
            }
        }
    }
    ((global CLT_T *)at.result)[number] = total;
    return has_bad_index;
}
