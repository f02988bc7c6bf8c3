/* Template: the reference form of a product. */
#include "kernels/matmul/finish_of.h"

/* The sum over a range of k that lies within one block. */
CLT_INLINE CLT_WIDE CLT_FN(chain_of_matrices)(const clt_product *product,
                                              CLT_GLOBAL const CLT_WIDE *left,
                                              CLT_GLOBAL const CLT_T *right, clt_i64 column,
                                              clt_depth_range range) {
    right += column * product->right.column;
    CLT_WIDE sum = 0;
    CLT_IN_TURN
    for (clt_i64 k = range.first; k < range.end; k++)
        sum = CLT_WIDE_FN(add_scaled)(sum, CLT_WIDEN(right[k * product->right.row]), left[k]);
    return sum;
}

CLT_INLINE CLT_WIDE CLT_FN(chain_of_windows)(const clt_product *product,
                                             CLT_GLOBAL const CLT_WIDE *left,
                                             CLT_GLOBAL const CLT_T *image, clt_i64 window,
                                             clt_depth_range range) {
    const clt_i64 first_x =
        clt_window_start(&product->x, clt_take_digit(&window, product->x.outputs));
    const clt_i64 first_y = clt_window_start(&product->y, window);
    clt_i64 channel = range.first;
    clt_i64 tap_x = clt_take_digit(&channel, product->x.taps);
    clt_i64 tap_y = clt_take_digit(&channel, product->y.taps);
    CLT_WIDE sum = 0;
    CLT_IN_TURN
    for (clt_i64 k = range.first; k < range.end; k++) {
        const clt_i64 y = first_y + tap_y * product->y.dilation;
        const clt_i64 x = first_x + tap_x * product->x.dilation;
        CLT_WIDE value = 0;
        if (clt_is_in_image(product, y, x))
            value = CLT_WIDEN(
                image[channel * product->right.row + y * product->y.step + x * product->x.step]);
        sum = CLT_WIDE_FN(add_scaled)(sum, value, left[k]);
        tap_x = tap_x + 1 == product->x.taps ? 0 : tap_x + 1;
        tap_y += tap_x == 0;
        channel += tap_y == product->y.taps;
        tap_y = tap_y == product->y.taps ? 0 : tap_y;
    }
    return sum;
}

/* An item is one output, or one block of one. Items follow the outputs' order in memory, if that is
 * planar or channels-last. */
CLT_FORM(CLT_FN(product_reference), clt_product_operands, clt_product, product) {
    clt_i64 row = 0;
    clt_i64 inner = 0;
    clt_i64 column = 0;
    const bool is_planar = product->out.column == 1;
    if (is_planar)
        column = clt_take_digit(&number, product->columns);
    row = clt_take_digit(&number, product->rows);
    inner = clt_take_digit(&number, product->inner);
    if (!is_planar)
        column = clt_take_digit(&number, product->columns);
    const clt_depth_range range = clt_take_depth_range(product, &number);
    const clt_product_offsets offsets = clt_offsets_in_batch(product, number, inner);
    CLT_GLOBAL const CLT_WIDE *left =
        (CLT_GLOBAL const CLT_WIDE *)at.left + offsets.left + row * product->left.row;
    CLT_GLOBAL const CLT_T *right = (CLT_GLOBAL const CLT_T *)at.right + offsets.right;

    CLT_WIDE total = 0;
    CLT_IN_TURN
    for (clt_i64 first = range.first; first < range.end; first += CLT_PRODUCT_BLOCK) {
        const clt_depth_range block = {first, clt_smaller(first + CLT_PRODUCT_BLOCK, range.end)};
        total = CLT_WIDE_FN(add)(
            total, product->has_windows
                       ? CLT_FN(chain_of_windows)(product, left, right, column, block)
                       : CLT_FN(chain_of_matrices)(product, left, right, column, block));
    }
    CLT_FN(store_total)(product, at, offsets, range.first, row, column, total);
    return 0;
}
