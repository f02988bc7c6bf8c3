/* The operands and the geometry of a product, which serves matrices and convolutions alike:
 *
 *   out[row, column] = alpha * (the sum over k of left[row, k] * right[k, column]) + beta * bias
 *
 * The sum is the same on every device because its order is fixed. The depth, which k runs over, is
 * cut into blocks of CLT_PRODUCT_BLOCK. Each block is one chain of fma, from +0 and in the order of
 * k. The blocks' sums are added in order to +0. So the sign of a zero within a chain never shows,
 * and a form may pad the depth with zeros. */
#ifndef CLT_MATMUL_PRODUCT_H
#define CLT_MATMUL_PRODUCT_H

#include "kernels/base/form.h"
#include "kernels/base/indexing.h"
#include "kernels/maths/wide.h"

#define CLT_PRODUCT_BLOCK 256

/* Smaller integers are multiplied as int64, which has the same low bits. */
#define CLT_DOMAIN_PRODUCT(X, context) CLT_DOMAIN_REAL(X, context) X(i64, context)

/* left has the wide type of the others, and is dense along k. bias may be null. */
typedef struct {
    CLT_GLOBAL void *out;
    CLT_GLOBAL const void *left;
    CLT_GLOBAL const void *right;
    CLT_GLOBAL const void *bias;
} clt_product_operands;

/* A batch of matrices has two dims, outer and inner. A convolution's are its images and its groups.
 */
typedef struct {
    clt_i64 outer, inner, row, column;
} clt_matrix_strides;

/* Tap t of output o lies at position o * stride - padding + t * dilation of the input. The padding
 * and the dilation may be negative. */
typedef struct {
    clt_i64 size, step; /* of the input; the step is its stride in memory */
    clt_i64 outputs, taps, stride, padding, dilation;
} clt_window_axis;

typedef struct {
    clt_i64 outer, inner, rows, columns, depth;
    clt_matrix_strides out, left, right, bias;
    clt_u64 alpha_bits, beta_bits; /* of the wide type */
    /* If it is not 0, out receives each block's own sum, in the wide type and this far from the
     * last block's. alpha, beta and the bias are then left to add_blocks_of.h. */
    clt_i64 block_stride;
    /* If it is set, right is an image, whose channels are right.row apart. A column is then a
     * window, in row-major order, and k counts channels, then taps along y, then taps along x. A
     * tap in the padding is a zero. */
    clt_i64 has_windows;
    clt_window_axis y, x;
} clt_product;

/* A product, with how a form's plan has cut it up. An item is one piece of one of the matrices. */
typedef struct {
    clt_product product;
    clt_i64 row_pieces, column_pieces;
    clt_i64 right_span; /* elements from the first of an image's to the last */
} clt_product_pieces;

/* Where one product of the batch starts in each operand. */
typedef struct {
    clt_i64 out, left, right, bias;
} clt_product_offsets;

CLT_INLINE clt_product_offsets clt_offsets_in_batch(const clt_product *product, clt_i64 outer,
                                                    clt_i64 inner) {
    const clt_product_offsets offsets = {outer * product->out.outer + inner * product->out.inner,
                                         outer * product->left.outer + inner * product->left.inner,
                                         outer * product->right.outer +
                                             inner * product->right.inner,
                                         outer * product->bias.outer + inner * product->bias.inner};
    return offsets;
}

CLT_INLINE clt_product_offsets clt_find_product(const clt_product *product, clt_i64 number) {
    const clt_i64 inner = clt_take_digit(&number, product->inner);
    return clt_offsets_in_batch(product, number, inner);
}

/* An empty depth has one block, whose sum is 0. */
CLT_INLINE clt_i64 clt_count_blocks(const clt_product *product) {
    return clt_larger(clt_divide_up(product->depth, CLT_PRODUCT_BLOCK), 1);
}

/* How many blocks are left to add_blocks_of.h, or 1 if the launch adds them up itself. */
CLT_INLINE clt_i64 clt_count_split_blocks(const clt_product *product) {
    return product->block_stride ? clt_count_blocks(product) : 1;
}

typedef struct {
    clt_i64 first, end;
} clt_depth_range;

/* Takes the last digit of an item's number, if the blocks are split among the items. */
CLT_INLINE clt_depth_range clt_take_depth_range(const clt_product *product, clt_i64 *number) {
    const clt_i64 first =
        clt_take_digit(number, clt_count_split_blocks(product)) * CLT_PRODUCT_BLOCK;
    const clt_depth_range range = {
        first, product->block_stride ? clt_smaller(first + CLT_PRODUCT_BLOCK, product->depth)
                                     : product->depth};
    return range;
}

/* The position of an output's first tap. */
CLT_INLINE clt_i64 clt_window_start(const clt_window_axis *axis, clt_i64 output) {
    return output * axis->stride - axis->padding;
}

CLT_INLINE bool clt_is_in_image(const clt_product *product, clt_i64 y, clt_i64 x) {
    return (clt_u64)y < (clt_u64)product->y.size && (clt_u64)x < (clt_u64)product->x.size;
}

#endif
