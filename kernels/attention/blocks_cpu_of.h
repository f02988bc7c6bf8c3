/* Template: how the CPU forms of attention read a block of their operands. */
#include "kernels/attention/blocks_cpu.h"
#include "kernels/attention/scores_of.h"
#include "kernels/matmul/pack_cpu_of.h"

/* Some rows of a head that starts at `offset`. */
CLT_INLINE CLT_FN(matrix)
    CLT_FN(rows_of_head)(CLT_GLOBAL const void *operand, const clt_head_strides *strides,
                         clt_i64 offset, clt_i64 first, int rows, clt_i64 columns) {
    const CLT_FN(matrix) matrix = {(CLT_GLOBAL const CLT_T *)operand + offset +
                                       first * strides->row,
                                   strides->row, strides->column, rows, (int)columns};
    return matrix;
}

CLT_INLINE CLT_FN(matrix)
    CLT_FN(keys_of_block)(const clt_attention *attention, clt_attention_operands at,
                          const clt_head *head, clt_key_block block) {
    return CLT_FN(rows_of_head)(at.key, &attention->key, head->key, block.first, block.count,
                                attention->depth);
}

CLT_INLINE CLT_FN(matrix)
    CLT_FN(values_of_block)(const clt_attention *attention, clt_attention_operands at,
                            const clt_head *head, clt_key_block block) {
    return CLT_FN(rows_of_head)(at.value, &attention->value, head->value, block.first, block.count,
                                attention->columns);
}

CLT_INLINE void CLT_FN(pack_transposed)(CLT_GLOBAL CLT_WIDE *to, clt_i64 to_stride,
                                        CLT_FN(matrix) from) {
    const CLT_FN(matrix) transposed = {from.start, from.column_stride, from.row_stride,
                                       from.columns, from.rows};
    CLT_FN(pack_matrix)(to, to_stride, &transposed);
}

/* Asks for the matrix's rows from `first` on, `count` of them at most, if those are dense. */
CLT_INLINE void CLT_FN(prefetch_rows)(const CLT_FN(matrix) *matrix, int first, int count) {
    const clt_i64 bytes = matrix->column_stride == 1 ? matrix->columns * (clt_i64)sizeof(CLT_T) : 0;
    CLT_AS_WRITTEN
    for (int row = first; row < first + count && row < matrix->rows; row++) {
        const size_t start = (size_t)(matrix->start + row * matrix->row_stride);
        CLT_AS_WRITTEN
        for (clt_i64 byte = 0; byte < bytes; byte += CLT_CACHE_LINE)
            clt_prefetch_for_later(start + byte);
    }
}

/* kind is a constant. */
CLT_INLINE void CLT_FN(load_dense_biases)(CLT_GLOBAL CLT_WIDE *to, int kind,
                                          CLT_GLOBAL const void *mask, clt_i64 first) {
    CLT_IN_VECTORS
    for (int key = 0; key < CLT_ATTENTION_BLOCK; key++)
        to[key] = CLT_FN(mask_bias)(kind, mask, first + key);
}

/* The mask's biases for one query and one block. */
CLT_CALLED void CLT_FN(load_biases)(CLT_GLOBAL CLT_WIDE *to, const clt_attention *attention,
                                    CLT_GLOBAL const void *mask, clt_i64 start_of_row,
                                    clt_key_block block) {
    const clt_i64 kind = attention->mask_kind;
    const clt_i64 step = attention->mask.column;
    const clt_i64 first = start_of_row + block.first * step;
    if (kind == CLT_NO_MASK) {
        CLT_FN(load_dense_biases)(to, CLT_NO_MASK, mask, first);
    } else if (step != 1 || block.count < CLT_ATTENTION_BLOCK) {
        CLT_AS_WRITTEN
        for (int key = 0; key < block.count; key++)
            to[key] = CLT_FN(mask_bias)(kind, mask, first + key * step);
    } else if (kind == CLT_BOOL_MASK) {
        CLT_FN(load_dense_biases)(to, CLT_BOOL_MASK, mask, first);
    } else if (kind == CLT_NARROW_MASK) {
        CLT_FN(load_dense_biases)(to, CLT_NARROW_MASK, mask, first);
    } else {
        CLT_FN(load_dense_biases)(to, CLT_WIDE_MASK, mask, first);
    }
}
