/* Template: a GPU's form of max_pool_backward_of.h. Only a plane's offset needs 64 bits. */
#include "kernels/pool/axes_gpu.h"
#include "kernels/pool/max_pool_backward_of.h"

/* Returns the outputs along pooled dim number `d` whose windows span an input position. */
CLT_INLINE clt_span CLT_FN(outputs_over)(const clt_backward_axes *pool, int d, int position) {
    const clt_pool_axis *axis = &pool->axes[d];
    const clt_divider by_stride = pool->strides[d].divider;
    const int beyond = position + axis->padding - (axis->taps - 1) * (int)axis->dilation.size;
    const clt_span outputs = {
        clt_divide_by(max(beyond, 0) + axis->stride - 1, by_stride),
        min(clt_divide_by(position + axis->padding, by_stride) + 1, axis->outputs.size)};
    return outputs;
}

/* Numbers those outputs through the plane, within the layer or row `outer`, and keeps the ones that
 * this launch adds. */
CLT_INLINE clt_span CLT_FN(outputs_to_add)(const clt_backward_axes *pool, int d, clt_span outputs,
                                           int outer) {
    const int start = outer * pool->axes[d].outputs.size;
    const clt_span kept = {max(start + outputs.first, pool->ranges[d].first),
                           min(start + outputs.end, pool->ranges[d].end)};
    return kept;
}

/* Tells whether output number `number` is one of this launch's, and has an index that its window
 * does not span. The index -1, which marks a window of padding alone, is allowed. */
CLT_INLINE bool CLT_FN(index_leaves_window)(const clt_backward_axes *pool,
                                            global const long *indices, long number) {
    long plane = number;
    uint output = clt_divide_by(clt_take_digit(&plane, pool->plane_outputs), pool->lanes.divider);
    if (plane >= pool->planes || (int)output < pool->ranges[2].first ||
        (int)output >= pool->ranges[2].end)
        return false;
    const long index = indices[number];
    bool outside = (ulong)index > INT_MAX;
    uint rest = outside ? 0 : index;
    CLT_UNROLL
    for (int d = 2; d >= 0; d--) {
        const clt_pool_axis *axis = &pool->axes[d];
        const clt_span window = clt_axis_window(axis, clt_next_digit(&output, axis->outputs));
        const int position = clt_next_digit(&rest, pool->inputs[d]);
        outside |= position < window.first || position >= window.end;
    }
    return index != -1 && (outside || rest != 0);
}

/* Each work-item collects one input position's gradients from the windows over it, and so needs no
 * atomics. It would miss a gradient whose index lies outside its own window. So each work-item also
 * checks one output's index, and reports such an index as bad data. */
CLT_FORM(CLT_FN(max_pool_backward_gpu), clt_pool_backward_operands, clt_backward_axes, pool) {
    const bool has_bad_index = CLT_FN(index_leaves_window)(pool, at.indices, number);
    long plane = number;
    uint position = clt_take_digit(&plane, pool->plane_inputs);
    if (plane >= pool->planes)
        return has_bad_index;
    const long first = plane * pool->plane_outputs + clt_next_digit(&position, pool->lanes);
    global const long *indices = at.indices + first;
    global const CLT_T *gradients = (global const CLT_T *)at.gradients + first;
    global CLT_T *result = (global CLT_T *)at.result + number;
    uint rest = position;
    const clt_span width = CLT_FN(outputs_over)(pool, 2, clt_next_digit(&rest, pool->inputs[2]));
    const clt_span height = CLT_FN(outputs_over)(pool, 1, clt_next_digit(&rest, pool->inputs[1]));
    const clt_span layers = CLT_FN(outputs_to_add)(pool, 0, CLT_FN(outputs_over)(pool, 0, rest), 0);
    CLT_T total = 0;
    if (pool->continues)
        total = *result;
    CLT_ROLLED
    for (int layer = layers.first; layer < layers.end; layer++) {
        const clt_span rows = CLT_FN(outputs_to_add)(pool, 1, height, layer);
        CLT_ROLLED
        for (int row = rows.first; row < rows.end; row++) {
            const clt_span outputs = CLT_FN(outputs_to_add)(pool, 2, width, row);
            CLT_ROLLED
            for (int output = outputs.first; output < outputs.end; output++) {
                const uint offset = output * pool->lanes.size;
                if (indices[offset] == position)
                    total = CLT_FN(accumulate)(total, gradients[offset]);
            }
        }
    }
    *result = total;
    return has_bad_index;
}
