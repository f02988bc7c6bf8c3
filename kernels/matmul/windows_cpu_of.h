/* Template: reads one tap of many windows of a planar image, a vector at a time.
 *
 * A run is up to a vector of windows that start at even steps in memory. It can go on from one row
 * to the next, as it does in a convolution that keeps its input's width. A tap is read for the
 * whole run, and then the lanes that lie in the padding are cleared. */
#include "kernels/matmul/pieces_cpu.h"
#include "kernels/matmul/vectors_cpu.h"

typedef struct {
    CLT_MASK y, x;  /* where each window starts */
    clt_i64 offset; /* of the first one's start, in its plane */
    int column;     /* the first window's number, within the item */
    int count;
} CLT_FN(run);

/* Cuts some windows into at most `most` runs, which may not cover them all. Returns how many. */
CLT_CALLED int CLT_FN(find_runs)(CLT_GLOBAL CLT_FN(run) *runs, int most, const clt_product *product,
                                 clt_stretch windows) {
    const clt_window_axis y_axis = product->y;
    const clt_window_axis x_axis = product->x;
    const bool rows_join = y_axis.stride * y_axis.step == x_axis.outputs * x_axis.stride;
    clt_i64 row = windows.first;
    clt_i64 place = clt_take_digit(&row, x_axis.outputs);
    int count = 0;
    CLT_AS_WRITTEN
    for (int column = 0; column < windows.count && count < most; count++) {
        CLT_GLOBAL CLT_FN(run) *run = runs + count;
        const int length = (int)clt_smaller(clt_smaller(CLT_VECTOR_LANES, windows.count - column),
                                            rows_join ? CLT_VECTOR_LANES : x_axis.outputs - place);
        run->offset =
            clt_window_start(&y_axis, row) * y_axis.step + clt_window_start(&x_axis, place);
        run->column = column;
        run->count = length;
        const CLT_MASK zeros = CLT_ZERO_LANES;
        CLT_MASK lanes = zeros;
        CLT_UNROLL
        for (int lane = 0; lane < CLT_VECTOR_LANES; lane++)
            lanes[lane] = lane;
        CLT_MASK rows = zeros + (CLT_MASK_LANE)row;
        CLT_MASK places = lanes + (CLT_MASK_LANE)place;
        CLT_AS_WRITTEN
        for (place += length; place >= x_axis.outputs; place -= x_axis.outputs, row++) {
            const CLT_MASK wraps = places >= (CLT_MASK_LANE)x_axis.outputs;
            places -= wraps & (CLT_MASK_LANE)x_axis.outputs;
            rows -= wraps;
        }
        run->y = rows * (CLT_MASK_LANE)y_axis.stride - (CLT_MASK_LANE)y_axis.padding;
        run->x = places * (CLT_MASK_LANE)x_axis.stride - (CLT_MASK_LANE)x_axis.padding;
        column += length;
    }
    return count;
}

/* The lanes whose tap, this far from the start of their windows, lies in the image. */
CLT_INLINE CLT_MASK CLT_FN(mask_of_tap)(const clt_product *product,
                                        CLT_GLOBAL const CLT_FN(run) *run, clt_i64 down,
                                        clt_i64 across) {
    const CLT_MASK y = run->y + (CLT_MASK_LANE)down;
    const CLT_MASK x = run->x + (CLT_MASK_LANE)across;
    const CLT_MASK below = (CLT_MASK_LANE)(product->y.size - 1) - y;
    const CLT_MASK beyond = (CLT_MASK_LANE)(product->x.size - 1) - x;
    return ~(y | x | below | beyond) >> (8 * sizeof(CLT_MASK_LANE) - 1);
}

/* Whether a tap can be read as whole vectors, without leaving the `span` elements of the tensor. */
CLT_INLINE bool CLT_FN(can_load_tap)(clt_i64 offset, clt_i64 stride, clt_i64 span) {
    return stride <= 2 && offset >= 0 && offset + stride * CLT_VECTOR_LANES <= span;
}

CLT_INLINE CLT_VECTOR CLT_FN(load_tap)(CLT_GLOBAL const CLT_T *from, clt_i64 stride,
                                       CLT_MASK mask) {
    CLT_VECTOR vector = CLT_FN(load_vector)(from);
    if (stride == 2)
        vector = CLT_WIDE_FN(even_lanes)(vector, CLT_FN(load_vector)(from + CLT_VECTOR_LANES));
    return CLT_WIDE_FN(masked)(vector, mask);
}

/* The same, an element at a time, into `count` elements of `to`. */
CLT_INLINE void CLT_FN(gather_tap)(CLT_GLOBAL CLT_WIDE *to, CLT_GLOBAL const CLT_T *image,
                                   clt_i64 offset, clt_i64 stride, CLT_MASK mask, int count) {
    CLT_MASK_LANE lanes[CLT_VECTOR_LANES];
    *(CLT_WIDE_FN(unaligned_mask) *)lanes = mask;
    CLT_SCALAR_LOOP
    for (int lane = 0; lane < count; lane++)
        to[lane] = lanes[lane] ? CLT_WIDEN(image[offset + lane * stride]) : 0;
}
