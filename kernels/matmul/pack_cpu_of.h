/* Template: packs a block of a matrix of any strides, as dense rows of the wide type. */
#include "kernels/matmul/vectors_cpu.h"

typedef struct {
    CLT_GLOBAL const CLT_T *start;
    clt_i64 row_stride, column_stride;
    int rows, columns;
} CLT_FN(matrix);

/* Loads a vector from each of CLT_VECTOR_LANES places. */
CLT_INLINE void CLT_FN(load_square)(CLT_VECTOR *square, CLT_GLOBAL const CLT_T *from,
                                    clt_i64 stride) {
    CLT_UNROLL
    for (int i = 0; i < CLT_VECTOR_LANES; i++, from += stride) {
        CLT_HIDE(from);
        square[i] = CLT_FN(load_vector)(from);
    }
}

/* In this and the next function, the last vector overlaps the one before, so there is no tail. */
CLT_INLINE void CLT_FN(pack_rows)(CLT_GLOBAL CLT_WIDE *to, clt_i64 to_stride, CLT_FN(matrix) from) {
    const int last = from.columns - CLT_VECTOR_LANES;
    CLT_AS_WRITTEN
    for (int row = 0; row < from.rows; row++, to += to_stride, from.start += from.row_stride) {
        CLT_AS_WRITTEN
        for (int next = 0; next < from.columns; next += CLT_VECTOR_LANES) {
            const int column = next < last ? next : last;
            CLT_WIDE_FN(store_vector)(to + column, CLT_FN(load_vector)(from.start + column));
        }
    }
}

CLT_INLINE void CLT_FN(pack_columns)(CLT_GLOBAL CLT_WIDE *to, clt_i64 to_stride,
                                     CLT_FN(matrix) from) {
    CLT_AS_WRITTEN
    for (int next_column = 0; next_column < from.columns; next_column += CLT_VECTOR_LANES) {
        const clt_i64 column = clt_smaller(next_column, from.columns - CLT_VECTOR_LANES);
        CLT_AS_WRITTEN
        for (int next_row = 0; next_row < from.rows; next_row += CLT_VECTOR_LANES) {
            const clt_i64 row = clt_smaller(next_row, from.rows - CLT_VECTOR_LANES);
            CLT_VECTOR square[CLT_VECTOR_LANES];
            CLT_GLOBAL const CLT_T *corner = from.start + column * from.column_stride + row;
            CLT_FN(load_square)(square, corner, from.column_stride);
            CLT_WIDE_FN(transpose_square)(square);
            CLT_GLOBAL CLT_WIDE *place = to + row * to_stride + column;
            CLT_UNROLL
            for (int i = 0; i < CLT_VECTOR_LANES; i++, place += to_stride) {
                CLT_HIDE(place);
                CLT_WIDE_FN(store_vector)(place, square[i]);
            }
        }
    }
}

CLT_INLINE void CLT_FN(pack_elements)(CLT_GLOBAL CLT_WIDE *to, clt_i64 to_stride,
                                      CLT_FN(matrix) from) {
    CLT_AS_WRITTEN
    for (int column = 0; column < from.columns; column++, from.start += from.column_stride) {
        CLT_SCALAR_LOOP
        for (int row = 0; row < from.rows; row++)
            to[row * to_stride + column] = CLT_WIDEN(from.start[row * from.row_stride]);
    }
}

/* Fills each row's last vector up with zeros, since a stray denormal would slow the tile down. */
CLT_CALLED void CLT_FN(pack_matrix)(CLT_GLOBAL CLT_WIDE *to, clt_i64 to_stride,
                                    const CLT_FN(matrix) *matrix) {
    const CLT_FN(matrix) from = *matrix;
    const int tail = from.columns % CLT_VECTOR_LANES;
    CLT_GLOBAL CLT_WIDE *last = to + from.columns - tail;
    CLT_AS_WRITTEN
    for (int row = 0; tail && row < from.rows; row++)
        CLT_WIDE_FN(store_vector)(last + row * to_stride, CLT_WIDE_FN(broadcast)(0));
    const bool is_wide = from.columns >= CLT_VECTOR_LANES;
    if (is_wide && from.column_stride == 1)
        CLT_FN(pack_rows)(to, to_stride, from);
    else if (is_wide && from.row_stride == 1 && from.rows >= CLT_VECTOR_LANES)
        CLT_FN(pack_columns)(to, to_stride, from);
    else
        CLT_FN(pack_elements)(to, to_stride, from);
}
