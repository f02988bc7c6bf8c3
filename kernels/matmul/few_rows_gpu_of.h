/* Template: a GPU's form of a product with up to ITEM_ROWS rows, whose speed is that at
 * which right can be read. An item is a quad of columns, over one block: the whole depth, or else
 * one of the blocks that were split. It reads each element of right once, and needs no local
 * memory.
 *
 * RIGHT_LAYOUT is CLT_RIGHT_BY_ROWS or CLT_RIGHT_BY_COLUMNS. */
#include "kernels/matmul/quads_gpu_of.h"

/* Loads four rows of a quad of columns. */
CLT_INLINE void CLT_FN(load_square)(CLT_QUAD *square, const clt_product_tiles *tiles,
                                    global const CLT_T *from, int depth, int columns) {
    const uint row_stride = (uint)tiles->product.right.row;
    const uint column_stride = (uint)tiles->product.right.column;
    const bool is_packet = tiles->right_has_quads;
    if (RIGHT_LAYOUT == CLT_RIGHT_BY_ROWS) {
        CLT_UNROLL
        for (int i = 0; i < 4; i++)
            square[i] = CLT_FN(load_quad)(from + i * row_stride, column_stride,
                                          i < depth ? columns : 0, is_packet);
        return;
    }
    CLT_QUAD along_k[4];
    CLT_UNROLL
    for (int i = 0; i < 4; i++)
        along_k[i] = CLT_FN(load_quad)(from + i * column_stride, row_stride,
                                       i < columns ? depth : 0, is_packet);
    square[0] = (CLT_QUAD)(along_k[0].x, along_k[1].x, along_k[2].x, along_k[3].x);
    square[1] = (CLT_QUAD)(along_k[0].y, along_k[1].y, along_k[2].y, along_k[3].y);
    square[2] = (CLT_QUAD)(along_k[0].z, along_k[1].z, along_k[2].z, along_k[3].z);
    square[3] = (CLT_QUAD)(along_k[0].w, along_k[1].w, along_k[2].w, along_k[3].w);
}

CLT_INLINE void CLT_FN(step_through_square)(CLT_QUAD *sums, const clt_product_tiles *tiles,
                                            global const CLT_WIDE *left, const CLT_QUAD *square,
                                            int depth) {
    CLT_UNROLL
    for (int row = 0; row < ITEM_ROWS; row++) {
        if (row >= tiles->product.rows)
            continue;
        const CLT_QUAD factors = CLT_FN(load_left_quad)(left + row * (uint)tiles->product.left.row,
                                                        depth, tiles->left_has_quads);
        sums[row] = CLT_FN(quad_fma)(factors.x, square[0], sums[row]);
        sums[row] = CLT_FN(quad_fma)(factors.y, square[1], sums[row]);
        sums[row] = CLT_FN(quad_fma)(factors.z, square[2], sums[row]);
        sums[row] = CLT_FN(quad_fma)(factors.w, square[3], sums[row]);
    }
}

CLT_FORM(CLT_FN(few_rows_gpu), clt_product_operands, clt_product_tiles, tiles) {
    const clt_product *product = &tiles->product;
    const int column = (int)clt_take_digit(&number, tiles->column_pieces) * 4;
    const clt_depth_range range = clt_take_depth_range(product, &number);
    const clt_product_offsets offsets = clt_find_product(product, number);
    global const CLT_WIDE *left = (global const CLT_WIDE *)at.left + offsets.left;
    global const CLT_T *right =
        (global const CLT_T *)at.right + offsets.right + column * product->right.column;
    const int columns = (int)product->columns - column;
    const uint row_stride = (uint)product->right.row;

    CLT_QUAD sums[ITEM_ROWS];
    CLT_UNROLL
    for (int row = 0; row < ITEM_ROWS; row++)
        sums[row] = 0;
    /* Two squares are in flight, so that a column's 32 bytes are asked for together. */
    for (int k = (int)range.first; k < (int)range.end; k += 8) {
        const int depth = (int)range.end - k;
        CLT_QUAD first[4];
        CLT_QUAD second[4];
        CLT_FN(load_square)(first, tiles, right + k * row_stride, depth, columns);
        CLT_FN(load_square)(second, tiles, right + (k + 4) * row_stride, depth - 4, columns);
        CLT_FN(step_through_square)(sums, tiles, left + k, first, depth);
        CLT_FN(step_through_square)(sums, tiles, left + k + 4, second, depth - 4);
    }
    CLT_UNROLL
    for (int row = 0; row < ITEM_ROWS; row++)
        sums[row] += (CLT_QUAD)0;
    CLT_FN(store_rows)(tiles, at, offsets, range.first, (int2)(0, column), sums);
    return 0;
}
