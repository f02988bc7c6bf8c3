/* Template: finishes a block of a product's totals, and stores it in the result. */
#include "kernels/matmul/finish_of.h"
#include "kernels/matmul/pieces_cpu.h"
#include "kernels/matmul/vectors_cpu.h"

/* A block of the result and of the bias. The bias may be null. */
typedef struct {
    CLT_GLOBAL CLT_T *out;
    CLT_GLOBAL const CLT_T *bias;
    clt_i64 out_row, out_column, bias_row, bias_column; /* strides */
    int rows, columns;
} CLT_FN(destination);

CLT_INLINE CLT_FN(destination)
    CLT_FN(find_destination)(const clt_product *product, clt_product_operands at,
                             clt_product_piece piece) {
    const clt_product_offsets offsets = piece.offsets;
    const clt_i64 row = piece.rows.first;
    const clt_i64 column = piece.columns.first;
    const clt_i64 place = offsets.out + row * product->out.row + column * product->out.column;
    const clt_i64 place_in_bias =
        offsets.bias + row * product->bias.row + column * product->bias.column;
    const CLT_FN(destination) found = {(CLT_GLOBAL CLT_T *)at.out + place,
                                       at.bias ? (CLT_GLOBAL const CLT_T *)at.bias + place_in_bias
                                               : 0,
                                       product->out.row,
                                       product->out.column,
                                       product->bias.row,
                                       product->bias.column,
                                       piece.rows.count,
                                       piece.columns.count};
    return found;
}

/* CLT_FN(finished), for a vector. The bias is dense along the lanes, or else the same for all. */
typedef struct {
    CLT_VECTOR alpha, beta;
    CLT_GLOBAL const CLT_T *bias;
    bool bias_is_dense;
} CLT_FN(finisher);

CLT_INLINE CLT_FN(finisher) CLT_FN(make_finisher)(const clt_product *product,
                                                  CLT_GLOBAL const CLT_T *bias, clt_i64 bias_step) {
    const CLT_FN(finisher) finisher = {
        CLT_WIDE_FN(broadcast)(CLT_WIDE_FN(from_bits)(product->alpha_bits)),
        CLT_WIDE_FN(broadcast)(CLT_WIDE_FN(from_bits)(product->beta_bits)), bias, bias_step != 0};
    return finisher;
}

CLT_INLINE void CLT_FN(finish_vector)(CLT_GLOBAL CLT_T *to, const CLT_FN(finisher) *finisher,
                                      CLT_VECTOR totals, clt_i64 place_in_bias) {
    CLT_VECTOR result = finisher->alpha * totals;
    if (finisher->bias) {
        CLT_GLOBAL const CLT_T *from = finisher->bias + place_in_bias;
        const CLT_VECTOR bias = finisher->bias_is_dense ? CLT_FN(load_vector)(from)
                                                        : CLT_WIDE_FN(broadcast)(CLT_WIDEN(*from));
        result = CLT_WIDE_FN(vector_fma)(finisher->beta, bias, result);
    }
    CLT_FN(store_vector)(to, result);
}

/* In this and the next function, the last vector overlaps the one before, so there is no tail. */
CLT_INLINE void CLT_FN(store_rows)(const clt_product *product, CLT_FN(destination) to,
                                   CLT_GLOBAL const CLT_WIDE *totals, clt_i64 stride) {
    const CLT_FN(finisher) finisher = CLT_FN(make_finisher)(product, to.bias, to.bias_column);
    const int last = to.columns - CLT_VECTOR_LANES;
    CLT_AS_WRITTEN
    for (int row = 0; row < to.rows; row++, totals += stride, to.out += to.out_row) {
        CLT_AS_WRITTEN
        for (int next = 0; next < to.columns; next += CLT_VECTOR_LANES) {
            const int column = next < last ? next : last;
            const CLT_VECTOR vector = CLT_WIDE_FN(load_vector)(totals + column);
            const clt_i64 place_in_bias = row * to.bias_row + column * to.bias_column;
            CLT_FN(finish_vector)(to.out + column, &finisher, vector, place_in_bias);
        }
    }
}

CLT_INLINE void CLT_FN(store_columns)(const clt_product *product, CLT_FN(destination) to,
                                      CLT_GLOBAL const CLT_WIDE *totals, clt_i64 stride) {
    const CLT_FN(finisher) finisher = CLT_FN(make_finisher)(product, to.bias, to.bias_row);
    CLT_AS_WRITTEN
    for (int first = 0; first < to.columns; first += CLT_VECTOR_LANES) {
        CLT_AS_WRITTEN
        for (int next = 0; next < to.rows; next += CLT_VECTOR_LANES) {
            const clt_i64 row = clt_smaller(next, to.rows - CLT_VECTOR_LANES);
            CLT_VECTOR square[CLT_VECTOR_LANES];
            CLT_UNROLL
            for (int i = 0; i < CLT_VECTOR_LANES; i++)
                square[i] = CLT_WIDE_FN(load_vector)(totals + (row + i) * stride + first);
            CLT_WIDE_FN(transpose_square)(square);
            EACH_BELOW (i, to.columns - first, CLT_VECTOR_LANES) {
                const clt_i64 column = first + i;
                CLT_GLOBAL CLT_T *out = to.out + column * to.out_column + row;
                const clt_i64 place_in_bias = row * to.bias_row + column * to.bias_column;
                CLT_FN(finish_vector)(out, &finisher, square[i], place_in_bias);
            }
        }
    }
}

CLT_INLINE void CLT_FN(store_elements)(const clt_product *product, CLT_FN(destination) to,
                                       CLT_GLOBAL const CLT_WIDE *totals, clt_i64 stride) {
    CLT_AS_WRITTEN
    for (int row = 0; row < to.rows; row++) {
        CLT_AS_WRITTEN
        for (int column = 0; column < to.columns; column++)
            to.out[row * to.out_row + column * to.out_column] =
                CLT_FN(finished)(product, totals[row * stride + column], to.bias,
                                 row * to.bias_row + column * to.bias_column);
    }
}

/* The rows of totals are `stride` apart, and have room for whole vectors. */
CLT_CALLED void CLT_FN(store_block)(const clt_product *product,
                                    const CLT_FN(destination) *destination,
                                    CLT_GLOBAL const CLT_WIDE *totals, clt_i64 stride) {
    const CLT_FN(destination) to = *destination;
    if (to.out_column == 1 && to.bias_column <= 1 && to.columns >= CLT_VECTOR_LANES)
        CLT_FN(store_rows)(product, to, totals, stride);
    else if (to.out_row == 1 && to.bias_row <= 1 && to.rows >= CLT_VECTOR_LANES)
        CLT_FN(store_columns)(product, to, totals, stride);
    else
        CLT_FN(store_elements)(product, to, totals, stride);
}
