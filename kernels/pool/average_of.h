/* Template: average pooling. Each column of a window is added up first, and then the columns. */
#include "kernels/pool/windows.h"

/* Returns one dim's factor of the divisor. A divisor that the caller gave replaces all the
 * factors. */
CLT_INLINE clt_i64 CLT_FN(window_size)(const clt_windows *windows, clt_window window) {
    if (windows->divisor)
        return 1;
    return windows->counts_padding ? window.padded : window.end - window.first;
}

/* Returns the part of the divisor that a whole row of outputs shares. */
CLT_INLINE CLT_WIDE CLT_FN(outer_divisor)(const clt_windows *windows, clt_window depth,
                                          clt_window height) {
    return (CLT_WIDE)(windows->divisor ? windows->divisor
                                       : CLT_FN(window_size)(windows, depth) *
                                             CLT_FN(window_size)(windows, height));
}

CLT_INLINE CLT_T CLT_FN(mean_of)(CLT_WIDE total, CLT_WIDE divisor) {
    return CLT_NARROW(CLT_WIDE_FN(divide)(total, divisor));
}

CLT_FORM(CLT_FN(average_reference), clt_pool_operands, clt_windows, windows) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_i64 *strides = pool->input.strides;
    const clt_window_item item = clt_find_windows(pool, number, 1, 1, false);
    const clt_window depth = clt_window_at(&pool->dims[CLT_DEPTH], item.position[CLT_DEPTH]);
    const clt_window height = clt_window_at(&pool->dims[CLT_HEIGHT], item.position[CLT_HEIGHT]);
    const clt_window width = clt_window_at(&pool->dims[CLT_WIDTH], item.position[CLT_WIDTH]);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + item.from;
    CLT_WIDE total = 0;
    CLT_IN_TURN
    for (clt_i64 w = width.first; w < width.end; w++) {
        CLT_WIDE column = 0;
        for (clt_i64 d = depth.first; d < depth.end; d++) {
            CLT_IN_TURN
            for (clt_i64 h = height.first; h < height.end; h++)
                column = CLT_WIDE_FN(add)(
                    column, CLT_WIDEN(from[d * strides[CLT_DEPTH] + h * strides[CLT_HEIGHT] +
                                           w * strides[CLT_WIDTH]]));
        }
        total = CLT_WIDE_FN(add)(total, column);
    }
    ((CLT_GLOBAL CLT_T *)at.values)[item.to] =
        CLT_FN(mean_of)(total, CLT_FN(outer_divisor)(windows, depth, height) *
                                   (CLT_WIDE)CLT_FN(window_size)(windows, width));
    return 0;
}
