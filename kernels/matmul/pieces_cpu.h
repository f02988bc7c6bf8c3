/* Finds the piece of a product that is one item of a CPU's form. */
#ifndef CLT_MATMUL_PIECES_CPU_H
#define CLT_MATMUL_PIECES_CPU_H

#include "kernels/matmul/pieces.h"

typedef struct {
    clt_i64 first;
    int count;
} clt_stretch;

/* Takes the last digit of an item's number, and gives that one of `pieces` stretches of a length.
 * They are as even as they can be, if each but the last is a multiple of `unit`. */
CLT_INLINE clt_stretch clt_take_stretch(clt_i64 *number, clt_i64 pieces, clt_i64 length,
                                        clt_i64 unit) {
    const clt_i64 piece = clt_take_digit(number, pieces);
    const clt_i64 units = clt_divide_up(length, unit);
    const clt_i64 first = clt_quotient(units * piece, pieces) * unit;
    const clt_i64 end = clt_smaller(clt_quotient(units * (piece + 1), pieces) * unit, length);
    const clt_stretch stretch = {first, (int)(end - first)};
    return stretch;
}

typedef struct {
    clt_product_offsets offsets;
    clt_stretch rows, columns;
} clt_product_piece;

/* `size` is that of the wide type. Neighbouring items share their rows of left. */
CLT_INLINE clt_product_piece clt_find_piece(const clt_product_pieces *pieces, clt_i64 number,
                                            int size) {
    const clt_product *product = &pieces->product;
    clt_product_piece piece;
    piece.columns = clt_take_stretch(&number, pieces->column_pieces, product->columns,
                                     CLT_GRANULE_BYTES / size);
    piece.rows = clt_take_stretch(&number, pieces->row_pieces, product->rows, CLT_TILE_ROWS);
    piece.offsets = clt_find_product(product, number);
    return piece;
}

#endif
