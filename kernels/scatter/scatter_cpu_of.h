/* Template: a CPU's form of scatter_of.h, which assigns or adds. */
#include "kernels/base/prefetch.h"
#include "kernels/scatter/scatter_of.h"

/* The start of some lines that lie side by side. */
typedef struct {
    CLT_GLOBAL CLT_T *result;
    CLT_GLOBAL const CLT_T *values;
    CLT_GLOBAL const clt_i64 *index;
    clt_i64 width;
} CLT_FN(scatter_block);

/* Scatters `count` values, whose places in each operand are these strides apart. Returns true if it
 * meets a bad index. */
CLT_INLINE bool CLT_FN(scatter_run)(const clt_scatter_line *line, CLT_FN(scatter_block) from,
                                    clt_i64 count, clt_i64 result_stride, clt_i64 value_stride,
                                    clt_i64 index_stride, clt_i64 mode) {
    const clt_u64 limit = (clt_u64)line->limit;
    const clt_i64 stride = line->stride;
    CLT_SCALAR_LOOP
    for (clt_i64 i = 0; i < count; i++) {
        const clt_i64 index = from.index[i * index_stride];
        if ((clt_u64)index >= limit)
            return true;
        CLT_GLOBAL CLT_T *to = from.result + i * result_stride + index * stride;
        *to = CLT_FN(combine_scattered)(*to, from.values[i * value_stride], mode);
    }
    return false;
}

/* A run is a whole line, or one step of all the lines. */
CLT_INLINE bool CLT_FN(scatter_runs)(const clt_scatter_blocks *plan, CLT_FN(scatter_block) block,
                                     clt_i64 mode) {
    const clt_scatter_line *line = &plan->geometry.line;
    const bool by_lines = plan->traversal == CLT_SCATTER_BY_LINES;
    const clt_i64 result_stride = plan->geometry.strides[CLT_SCATTER_RESULT][0];
    const clt_i64 value_stride = plan->geometry.strides[CLT_SCATTER_VALUES][0];
    const clt_i64 index_stride = plan->geometry.strides[CLT_SCATTER_INDEX][0];
    for (clt_i64 run = 0; run < (by_lines ? block.width : line->length); run++) {
        clt_prefetch((size_t)block.result, plan->line_bytes);
        if (by_lines ? CLT_FN(scatter_run)(line, block, line->length, 0, line->value_step,
                                           line->index_step, mode)
                     : CLT_FN(scatter_run)(line, block, block.width, result_stride, value_stride,
                                           index_stride, mode))
            return true;
        block.result += by_lines ? result_stride : 0;
        block.values += by_lines ? value_stride : line->value_step;
        block.index += by_lines ? index_stride : line->index_step;
    }
    return false;
}

CLT_INLINE void CLT_FN(scatter_row)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                    clt_i64 width, bool is_one_value, clt_i64 mode) {
    if (is_one_value) {
        const CLT_T value = *from;
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < width; i++)
            to[i] = CLT_FN(combine_scattered)(to[i], value, mode);
        return;
    }
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < width; i++)
        to[i] = CLT_FN(combine_scattered)(to[i], from[i], mode);
}

/* A share has the rows of the result whose index, less its two lowest bits, ends in the share's
 * number. They are listed first, which needs no branch, and shows which rows to prefetch. */
CLT_INLINE bool CLT_FN(scatter_rows)(const clt_scatter_blocks *plan, CLT_FN(scatter_block) block,
                                     clt_i64 share, CLT_GLOBAL clt_i64 *listed, clt_i64 mode) {
    const clt_scatter_line *line = &plan->geometry.line;
    const bool is_one_value = plan->geometry.strides[CLT_SCATTER_VALUES][0] == 0;
    const clt_i64 prefetched = clt_smaller(block.width * (clt_i64)sizeof(CLT_T), 512);
    const clt_i64 lead = clt_smaller(clt_quotient(CLT_PREFETCH_BYTES / 2, prefetched), 16);
    CLT_GLOBAL clt_i64 *tos = listed;
    CLT_GLOBAL clt_i64 *froms = listed + CLT_SCATTER_BATCH;
    for (clt_i64 first = 0; first < line->length; first += CLT_SCATTER_BATCH) {
        const clt_i64 end = clt_smaller(first + CLT_SCATTER_BATCH, line->length);
        clt_i64 count = 0;
        for (clt_i64 step = first; step < end; step++) {
            const clt_i64 index = block.index[step * line->index_step];
            if ((clt_u64)index >= (clt_u64)line->limit)
                return true;
            tos[count] = index * line->stride;
            froms[count] = step * line->value_step;
            count += (index >> 2 & (plan->shares - 1)) == share;
        }
        for (clt_i64 row = 0; row < count; row++) {
            const clt_i64 later = clt_smaller(row + lead, count - 1);
            clt_prefetch((size_t)(block.result + tos[later]), prefetched);
            clt_prefetch((size_t)(block.values + froms[later]), is_one_value ? 0 : prefetched);
            CLT_FN(scatter_row)
            (block.result + tos[row], block.values + froms[row], block.width, is_one_value, mode);
        }
    }
    return false;
}

CLT_INLINE bool CLT_FN(scatter_share)(const clt_scatter_blocks *plan, CLT_FN(scatter_block) block,
                                      clt_i64 share, CLT_GLOBAL clt_u8 *scratch, clt_i64 mode) {
    return plan->traversal == CLT_SCATTER_BY_ROWS
               ? CLT_FN(scatter_rows)(plan, block, share, (CLT_GLOBAL clt_i64 *)scratch, mode)
               : CLT_FN(scatter_runs)(plan, block, mode);
}

/* An item is one share of a block. */
CLT_FORM(CLT_FN(scatter_cpu), clt_scatter_operands, clt_scatter_blocks, plan) {
    const clt_scatter_geometry *geometry = &plan->geometry;
    const clt_i64 share = clt_take_digit(&number, plan->shares);
    const clt_i64 column = clt_take_digit(&number, plan->blocks) * plan->width;
    clt_i64 offsets[CLT_SCATTER_OPERANDS] = {column * geometry->strides[CLT_SCATTER_RESULT][0],
                                             column * geometry->strides[CLT_SCATTER_VALUES][0],
                                             column * geometry->strides[CLT_SCATTER_INDEX][0]};
    CLT_FN(seek_scattered)(offsets, geometry, 1, number);
    const CLT_FN(scatter_block) block = {
        (CLT_GLOBAL CLT_T *)at.result + offsets[CLT_SCATTER_RESULT],
        (CLT_GLOBAL const CLT_T *)at.values + offsets[CLT_SCATTER_VALUES],
        at.index + offsets[CLT_SCATTER_INDEX],
        clt_smaller(plan->width, geometry->sizes[0] - column)};
    /* A constant mode gives each loop a copy with no branch. Floats are assigned as integers. */
    if (!CLT_WIDE_IS_FLOAT && geometry->line.mode == CLT_SCATTER_ASSIGN)
        return CLT_FN(scatter_share)(plan, block, share, scratch, CLT_SCATTER_ASSIGN);
    return CLT_FN(scatter_share)(plan, block, share, scratch, CLT_SCATTER_ADD);
}
