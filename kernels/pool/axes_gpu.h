/* A pool's dims as a GPU's forms take them: in 32 bits, with division by multiplication. */
#ifndef CLT_POOL_AXES_GPU_H
#define CLT_POOL_AXES_GPU_H

#include "kernels/pool/geometry.h"

/* A size to count or divide by. */
typedef struct {
    clt_u32 size;
    clt_divider divider;
} clt_radix;

/* Returns *number % radix.size, and divides *number by that size. */
CLT_INLINE clt_u32 clt_next_digit(clt_u32 *number, clt_radix radix) {
    const clt_u32 whole = *number;
    *number = clt_divide_by(whole, radix.divider);
    return whole - *number * radix.size;
}

/* A clt_pool_dim. It is adaptive if it has 0 taps. */
typedef struct {
    clt_i32 input_size, taps, stride, padding;
    clt_radix outputs, dilation;
} clt_pool_axis;

/* The positions [first, end). */
typedef struct {
    clt_i32 first, end;
} clt_span;

/* The backward pass, for a range of gradients that has whole lanes. */
typedef struct {
    clt_i64 planes;
    clt_pool_axis axes[3]; /* from CLT_DEPTH on, as are the next three */
    clt_radix inputs[3], strides[3];
    clt_span ranges[3]; /* the gradients' layers, rows and outputs, each counted through a plane */
    clt_radix lanes;
    clt_i32 plane_inputs, plane_outputs; /* with their lanes */
    clt_i32 continues;
} clt_backward_axes;

/* An output's window, with any padding. */
CLT_INLINE clt_span clt_axis_window(const clt_pool_axis *axis, clt_i32 output) {
    clt_span window;
    if (axis->taps) {
        window.first = output * axis->stride - axis->padding;
        window.end = window.first + (axis->taps - 1) * (clt_i32)axis->dilation.size + 1;
    } else {
        const clt_u32 scaled = output * axis->input_size;
        window.first = (clt_i32)clt_divide_by(scaled, axis->outputs.divider);
        window.end = (clt_i32)clt_divide_by(scaled + axis->input_size + axis->outputs.size - 1,
                                            axis->outputs.divider);
    }
    return window;
}

#endif
