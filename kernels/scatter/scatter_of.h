/* Template: each value replaces, or is combined with, the result's element at its index. An index
 * out of range is never followed. */
#include "kernels/scatter/scatter.h"

/* A 16-bit float is rounded after each step. */
CLT_INLINE CLT_T CLT_FN(combine_scattered)(CLT_T old, CLT_T value, clt_i64 mode) {
    if (mode == CLT_SCATTER_ASSIGN)
        return value;
    const CLT_WIDE a = CLT_WIDEN(old);
    const CLT_WIDE b = CLT_WIDEN(value);
    const CLT_WIDE both = mode == CLT_SCATTER_ADD ? CLT_WIDE_FN(add)(a, b) : CLT_WIDE_FN(mul)(a, b);
    return CLT_PASTE(CLT_SCATTER_NARROW_, CLT_TAG)(both);
}

/* Adds the offsets of the line with this number, which counts through the dims from first_dim on.
 */
CLT_INLINE void CLT_FN(seek_scattered)(clt_i64 *offsets, const clt_scatter_geometry *geometry,
                                       int first_dim, clt_i64 number) {
    /* Unrolled, the loop has constant subscripts, which keep a GPU's parameters off its stack. */
#if !CLT_FOR_CPU
    CLT_UNROLL
#endif
    for (int dim = first_dim; dim < CLT_TILE_MAX_RANK; dim++) {
        if (dim >= geometry->rank)
            continue;
        const clt_i64 position = clt_take_digit(&number, geometry->sizes[dim]);
        CLT_UNROLL
        for (int operand = 0; operand < CLT_SCATTER_OPERANDS; operand++)
            offsets[operand] += position * geometry->strides[operand][dim];
    }
}

/* An item is a line. */
CLT_FORM(CLT_FN(scatter_reference), clt_scatter_operands, clt_scatter_geometry, geometry) {
    const clt_scatter_line *line = &geometry->line;
    clt_i64 offsets[CLT_SCATTER_OPERANDS] = {0, 0, 0};
    CLT_FN(seek_scattered)(offsets, geometry, 0, number);
    CLT_GLOBAL CLT_T *result = (CLT_GLOBAL CLT_T *)at.result + offsets[CLT_SCATTER_RESULT];
    CLT_GLOBAL const CLT_T *values =
        (CLT_GLOBAL const CLT_T *)at.values + offsets[CLT_SCATTER_VALUES];
    CLT_IN_TURN
    for (clt_i64 step = 0; step < line->length; step++) {
        const clt_i64 place = offsets[CLT_SCATTER_INDEX] + step * line->index_step;
        const clt_i64 index = at.index[place];
        if ((clt_u64)index >= (clt_u64)line->limit)
            return 1;
        const CLT_T value = values[(at.origins ? at.origins[place] : step) * line->value_step];
        CLT_GLOBAL CLT_T *to = result + index * line->stride;
        *to = CLT_FN(combine_scattered)(*to, value, line->mode);
    }
    return 0;
}
