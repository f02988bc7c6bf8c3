/* Routine: max-pool's backward pass. at.input and at.index have the pool's outputs' shape, and
 * at.values its input's. All are dense, as planes of positions of lanes. Gradients that meet are
 * added in the order of the outputs, and rounded each time. */

CLT_INLINE CLT_T CLT_FN(accumulate)(CLT_T total, CLT_T gradient) {
    return CLT_NARROW(CLT_WIDEN(total) + CLT_WIDEN(gradient));
}

CLT_INLINE clt_i64 CLT_FN(plane_size)(const clt_pool_dim *dims, bool of_input) {
    clt_i64 size = 1;
    CLT_UNROLL
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        size *= of_input ? dims[d].input_size : dims[d].output_size;
    return size;
}

/* An item is a plane. */
CLT_ONE(unpool, clt_windows, windows) {
    const clt_pool_dim *dims = windows->pool.dims;
    const clt_i64 lanes = dims[CLT_LANE].input_size;
    const clt_i64 positions = CLT_FN(plane_size)(dims, true);
    const clt_i64 outputs = CLT_FN(plane_size)(dims, false) * lanes;
    CLT_GLOBAL const CLT_T *gradients = (CLT_GLOBAL const CLT_T *)at.input + number * outputs;
    CLT_GLOBAL const clt_i64 *index = at.index + number * outputs;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + number * positions * lanes;
    for (clt_i64 i = 0; i < positions * lanes; i++)
        to[i] = 0;
    for (clt_i64 i = 0, lane = 0; i < outputs; i++, lane = lane + 1 < lanes ? lane + 1 : 0) {
        const clt_i64 position = index[i];
        if ((clt_u64)position < (clt_u64)positions)
            to[position * lanes + lane] =
                CLT_FN(accumulate)(to[position * lanes + lane], gradients[i]);
        else if (position != -1)
            return 1;
    }
    return 0;
}

#if !CLT_CPU_SHAPED

#undef CLT_SHARED_WORDS
#define CLT_SHARED_WORDS 1 /* it uses none, but an array cannot be empty */

/* The outputs along a dim whose windows span an input position. */
CLT_INLINE clt_tap_range CLT_FN(outputs_over)(const clt_pool_dim *dim, clt_i64 position) {
    const clt_i64 beyond = position + dim->padding - (dim->taps - 1) * dim->dilation;
    const clt_tap_range range = {
        beyond > 0 ? clt_quotient(beyond + dim->stride - 1, dim->stride) : 0,
        clt_smaller(clt_quotient(position + dim->padding, dim->stride) + 1, dim->output_size)};
    return range;
}

/* Whether output number `number` has an index that the window does not span. */
CLT_INLINE bool CLT_FN(strays)(const clt_pool_dim *dims, clt_i64 number, clt_i64 index) {
    bool outside = index < 0;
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
 * atomics. That misses an index outside its own window, so it reports any. */
CLT_TEAM(unpool, clt_windows, windows) {
    const clt_pool_dim *dims = windows->pool.dims;
    const clt_i64 own = number * GROUP_SIZE + get_local_id(0);
    const bool strays = own < windows->pool.count && CLT_FN(strays)(dims, own, at.index[own]);
    const clt_i64 lanes = dims[CLT_LANE].input_size;
    clt_i64 plane = own;
    const clt_i64 lane = clt_take_digit(&plane, lanes);
    const clt_i64 position = clt_take_digit(&plane, CLT_FN(plane_size)(dims, true));
    if (plane >= dims[CLT_BATCH].input_size * dims[CLT_GROUP].input_size)
        return strays;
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
                if (at.index[output] == position)
                    total = CLT_FN(accumulate)(total, ((global const CLT_T *)at.input)[output]);
            }
        }
    }
    ((global CLT_T *)at.values)[own] = total;
    return strays;
}

#endif
