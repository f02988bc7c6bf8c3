/* Template: the reference form of a slide (stage.h). Its parameter is that of fold_of.h.
 *
 * A head is combined from its end backwards, and each of a tail's two blocks from its start, so
 * that neighbouring windows can share the work. A total is (head + middle) + tail. */
#include "kernels/pool/stages/stage_of.h"

typedef struct {
    CLT_TOTAL total;
    clt_i64 index;
} CLT_FN(indexed_total);

CLT_INLINE CLT_FN(indexed_total) CLT_FN(no_taps)(void) {
    const CLT_FN(indexed_total) empty = {CLT_FN(empty_total)(), -1};
    return empty;
}

CLT_INLINE void CLT_FN(append)(CLT_FN(indexed_total) *earlier, CLT_FN(indexed_total) later) {
    if (CLT_FN(join)(&earlier->total, later.total, earlier->index < 0))
        earlier->index = later.index;
}

/* `position` is the element's own index, which stands unless an earlier launch gave it one. */
CLT_INLINE CLT_FN(indexed_total)
    CLT_FN(load_tap)(clt_stage_operands at, clt_i64 offset, clt_i64 position) {
    const CLT_FN(indexed_total) tap = {CLT_TOTAL_OF(((CLT_GLOBAL const CLT_T *)at.input)[offset]),
                                       at.input_indices ? at.input_indices[offset] : position};
    return tap;
}

/* An average slides along its dims from the outermost in, so if a slide finishes it, the dims
 * after its axis are not pooled. */
CLT_INLINE CLT_TOTAL CLT_FN(slide_divisor)(const clt_pool_slide *slide, clt_i64 outer,
                                           clt_i64 output) {
    const clt_pool_finish *finish = &slide->finish;
    clt_i64 sizes[CLT_POOL_RANK];
    CLT_UNROLL
    for (int d = CLT_WIDTH; d >= CLT_DEPTH; d--) {
        clt_i64 position = d == slide->axis ? output : 0;
        if (d < slide->axis)
            position = clt_take_digit(&outer, finish->windows[d - CLT_DEPTH].output_size);
        sizes[d] = clt_counted_size(finish, d, position);
    }
    return CLT_FN(divisor_of)(&finish->division, sizes[CLT_DEPTH] * sizes[CLT_HEIGHT],
                              sizes[CLT_WIDTH]);
}

/* One line's elements. That at position 0 has this offset and this index. */
typedef struct {
    clt_i64 offset, index;
    clt_i64 index_step;
} CLT_FN(slide_line);

CLT_INLINE CLT_FN(indexed_total)
    CLT_FN(load_from_line)(const clt_pool_slide *slide, clt_stage_operands at,
                           CLT_FN(slide_line) line, clt_i64 position) {
    if (position < 0 || position >= slide->dim.input_size)
        return CLT_FN(no_taps)();
    return CLT_FN(load_tap)(at, line.offset + position * slide->inner,
                            line.index + position * line.index_step);
}

/* Combines `count` taps in order, from the position `first`. */
CLT_INLINE void CLT_FN(append_taps)(CLT_FN(indexed_total) *result, const clt_pool_slide *slide,
                                    clt_stage_operands at, CLT_FN(slide_line) line, clt_i64 first,
                                    clt_i64 count) {
    CLT_ROLLED
    for (clt_i64 tap = 0; tap < count; tap++)
        CLT_FN(append)(result,
                       CLT_FN(load_from_line)(slide, at, line, first + tap * slide->dim.dilation));
}

/* An item is an output. */
CLT_FORM(CLT_STAGE_FORM(slide_reference), clt_stage_operands, clt_pool_slide, slide) {
    const clt_pool_dim *dim = &slide->dim;
    clt_i64 outer = number;
    const clt_i64 element = clt_take_digit(&outer, slide->inner);
    const clt_i64 output = clt_take_digit(&outer, dim->output_size);
    CLT_FN(slide_line) line = {outer * dim->input_size * slide->inner + element, 0, 0};
    if (!CLT_POOL_SUMS) {
        clt_i64 rest = clt_quotient(line.offset, slide->lanes);
        line.index = clt_take_digit(&rest, slide->plane);
        line.index_step = clt_quotient(slide->inner, slide->lanes);
    }
    const clt_i64 block_span = CLT_POOL_BLOCK * dim->dilation;
    const clt_i64 start = output * dim->stride - dim->padding;
    clt_i64 block = start - slide->first_block * block_span;
    const clt_i64 phase = clt_take_digit(&block, dim->dilation);
    const clt_i64 row = clt_take_digit(&block, CLT_POOL_BLOCK);

    CLT_FN(indexed_total) result = CLT_FN(no_taps)();
    CLT_ROLLED
    for (clt_i64 tap = CLT_POOL_BLOCK - 1 - row; tap >= 0; tap--) {
        const CLT_FN(indexed_total) later = result;
        result = CLT_FN(load_from_line)(slide, at, line, start + tap * dim->dilation);
        CLT_FN(append)(&result, later);
    }

    const clt_i64 middle_offset =
        ((outer * slide->blocks + block) * dim->dilation + phase) * slide->inner + element;
    const CLT_FN(indexed_total) middle = {((CLT_GLOBAL const CLT_TOTAL *)at.middles)[middle_offset],
                                          at.middle_indices ? at.middle_indices[middle_offset] : 0};
    CLT_FN(append)(&result, middle);

    const clt_i64 tail_start = start - row * dim->dilation + clt_blocks_to_tail(dim) * block_span;
    const clt_i64 tail_taps = row + dim->taps % CLT_POOL_BLOCK;
    CLT_FN(indexed_total) tail = CLT_FN(no_taps)();
    CLT_FN(indexed_total) rest = CLT_FN(no_taps)();
    CLT_FN(append_taps)(&tail, slide, at, line, tail_start, clt_smaller(tail_taps, CLT_POOL_BLOCK));
    CLT_FN(append_taps)(&rest, slide, at, line, tail_start + block_span,
                        tail_taps - CLT_POOL_BLOCK);
    CLT_FN(append)(&tail, rest);
    CLT_FN(append)(&result, tail);

    const clt_division *division = &slide->finish.division;
    const CLT_TOTAL divisor =
        CLT_POOL_SUMS && division->applies ? CLT_FN(slide_divisor)(slide, outer, output) : 1;
    CLT_FN(store_total)(at.values, number, result.total, division, divisor);
    if (at.indices)
        at.indices[number] = result.index;
    return 0;
}
