/* Template: a CPU's forms of an average's stages and slides. CLT_POOL_SUMS must be 1. */
#include "kernels/pool/average_cpu_of.h"
#include "kernels/pool/stages/runs_cpu.h"
#include "kernels/pool/stages/slide_of.h"

CLT_INLINE void CLT_FN(fill_run)(CLT_GLOBAL CLT_WIDE *run, clt_i64 count, CLT_WIDE value) {
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < count; i++)
        run[i] = value;
}

/* Stores totals as store_total does, but chooses the kind of store outside the loop. */
CLT_WORKER void CLT_FN(store_run)(CLT_GLOBAL void *values, clt_i64 offset,
                                  CLT_GLOBAL const CLT_WIDE *totals,
                                  CLT_GLOBAL const CLT_WIDE *divisors, clt_i64 count,
                                  const clt_division *division) {
    const clt_division kinds[] = {{0, CLT_TAG_f32, 0, 0},
                                  {1, CLT_TAG_f16, 0, 0},
                                  {1, CLT_TAG_bf16, 0, 0},
                                  {1, CLT_TAG_f32, 0, 0}};
    int chosen = division->applies ? 3 : 0;
    if (chosen && division->result_tag == CLT_TAG_f16)
        chosen = 1;
    else if (chosen && division->result_tag == CLT_TAG_bf16)
        chosen = 2;
    CLT_UNROLL
    for (int kind = 0; kind < 4; kind++) {
        if (kind != chosen)
            continue;
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < count; i++)
            CLT_FN(store_total)(values, offset + i, totals[i], &kinds[kind], divisors[i]);
    }
}

/* Adds up one window in each of `lanes` lanes. */
CLT_INLINE void CLT_FN(add_window)(CLT_GLOBAL CLT_WIDE *totals, CLT_GLOBAL const CLT_T *row,
                                   clt_tap_range taps, clt_i64 lanes) {
    if (lanes == 1) {
        CLT_WIDE total = 0;
        CLT_IN_TURN
        for (clt_i64 w = taps.first; w < taps.end; w++)
            total = CLT_WIDE_FN(add)(total, CLT_WIDEN(row[w]));
        *totals = total;
        return;
    }
    CLT_FN(fill_run)(totals, lanes, 0);
    for (clt_i64 w = taps.first; w < taps.end; w++)
        CLT_FN(add_rows)(totals, row + w * lanes, 0, lanes, 1, false);
}

/* Adds up the windows of `count` outputs at stride 1, a tap at a time, in vectors across them. */
CLT_INLINE void CLT_FN(add_adjacent_windows)(CLT_GLOBAL CLT_WIDE *totals,
                                             CLT_GLOBAL const CLT_T *row, const clt_pool_dim *width,
                                             clt_i64 first, clt_i64 count, clt_i64 lanes) {
    const clt_i64 start = first - width->padding;
    const clt_i64 end_tap = clt_smaller(width->taps, width->input_size - start);
    CLT_FN(fill_run)(totals, count * lanes, 0);
    for (clt_i64 tap = clt_larger(1 - count - start, 0); tap < end_tap; tap++) {
        const clt_i64 skipped = clt_larger(-(start + tap), 0);
        const clt_i64 end = clt_smaller(count, width->input_size - (start + tap));
        CLT_FN(add_rows)(totals + skipped * lanes, row + (start + tap + skipped) * lanes, 0,
                         (end - skipped) * lanes, 1, false);
    }
}

/* Adds up `length` elements of a row over a window's depth and height. */
CLT_INLINE void CLT_FN(add_down)(CLT_GLOBAL CLT_WIDE *totals, CLT_GLOBAL const CLT_T *from,
                                 const clt_i64 *strides, clt_tap_range depth, clt_tap_range height,
                                 clt_i64 length) {
    const clt_window layers = {depth.first, depth.end, 0};
    const clt_window rows = {height.first, height.end, 0};
    if (depth.first >= depth.end || height.first >= height.end)
        CLT_FN(fill_run)(totals, length, 0);
    CLT_FN(add_columns)(totals, from, strides, layers, rows, length);
    /* Every sum starts from +0, which matters to a column of -0. */
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < length; i++)
        totals[i] = CLT_WIDE_FN(add)(0, totals[i]);
}

/* It takes dense rows, and pools either the width alone or the other dims alone. */
CLT_FORM(CLT_FN(average_stage_cpu), clt_stage_operands, clt_stage_runs, runs) {
    const clt_pool_stage *stage = &runs->stage;
    const clt_pool_geometry *pool = &stage->pool;
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const clt_i64 *strides = pool->input.strides;
    const clt_i64 lanes = pool->dims[CLT_LANE].input_size;
    const clt_i64 outputs = clt_stage_outputs(stage, CLT_WIDTH);
    const clt_i64 first =
        clt_take_digit(&number, clt_quotient(outputs + runs->columns - 1, runs->columns)) *
        runs->columns;
    const clt_i64 count = clt_smaller(runs->columns, outputs - first);
    const clt_i64 to = (number * outputs + first) * lanes;
    const clt_i64 h = clt_take_digit(&number, clt_stage_outputs(stage, CLT_HEIGHT));
    const clt_i64 d = clt_take_digit(&number, clt_stage_outputs(stage, CLT_DEPTH));
    const clt_i64 group = clt_take_digit(&number, pool->dims[CLT_GROUP].output_size);
    CLT_GLOBAL const CLT_T *plane = (CLT_GLOBAL const CLT_T *)at.input +
                                    number * strides[CLT_BATCH] + group * strides[CLT_GROUP];
    CLT_GLOBAL CLT_WIDE *totals = (CLT_GLOBAL CLT_WIDE *)scratch;
    CLT_GLOBAL CLT_WIDE *divisors = totals + runs->columns * lanes;

    if (clt_is_unpooled(width)) {
        CLT_FN(add_down)(totals, plane + first * lanes, strides,
                         clt_stage_taps(stage, CLT_DEPTH, d), clt_stage_taps(stage, CLT_HEIGHT, h),
                         count * lanes);
    } else {
        CLT_GLOBAL const CLT_T *row = plane + d * strides[CLT_DEPTH] + h * strides[CLT_HEIGHT];
        if (width->taps && width->stride == 1 && stage->pieces[CLT_WIDTH] == 1) {
            CLT_FN(add_adjacent_windows)(totals, row, width, first, count, lanes);
        } else {
            for (clt_i64 i = 0; i < count; i++)
                CLT_FN(add_window)(totals + i * lanes, row,
                                   clt_stage_taps(stage, CLT_WIDTH, first + i), lanes);
        }
    }

    const clt_pool_finish *finish = &stage->finish;
    if (finish->division.applies) {
        const clt_i64 column =
            clt_counted_size(finish, CLT_DEPTH, d) * clt_counted_size(finish, CLT_HEIGHT, h);
        for (clt_i64 i = 0; i < count; i++)
            CLT_FN(fill_run)(divisors + i * lanes, lanes,
                             CLT_FN(divisor_of)(&finish->division, column,
                                                clt_counted_size(finish, CLT_WIDTH, first + i)));
    }
    CLT_FN(store_run)(at.values, to, totals, divisors, count * lanes, &finish->division);
    return 0;
}

/* Writes the running sums of `rows` rows of a line, from `position` on in steps of `step`, which is
 * 1 or -1. Each row of sums lies `step` rows after the one before. */
CLT_INLINE void CLT_FN(scan_rows)(CLT_GLOBAL CLT_WIDE *sums, const clt_pool_slide *slide,
                                  CLT_GLOBAL const CLT_T *line, clt_i64 position, clt_i64 step,
                                  clt_i64 rows, clt_i64 length) {
    CLT_WIDE running = 0; /* keeps the sum of a lone element in a register */
    CLT_IN_TURN
    for (clt_i64 row = 0; row < rows; row++, position += step, sums += step * length) {
        const bool is_inside = (clt_u64)position < (clt_u64)slide->dim.input_size;
        if (length == 1) {
            if (is_inside)
                running = CLT_WIDE_FN(add)(running, CLT_WIDEN(line[position * slide->inner]));
            *sums = running;
            continue;
        }
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++)
            sums[i] =
                CLT_WIDE_FN(add)(row ? sums[i - step * length] : 0,
                                 is_inside ? CLT_WIDEN(line[position * slide->inner + i]) : 0);
    }
}

/* Leaves in row r of `totals` the sum of the window that starts at row r of a block. */
CLT_INLINE void CLT_FN(slide_block)(CLT_GLOBAL CLT_WIDE *totals, const clt_pool_slide *slide,
                                    CLT_GLOBAL const CLT_T *line,
                                    CLT_GLOBAL const CLT_WIDE *middles, clt_i64 start,
                                    clt_i64 length) {
    const clt_i64 leftover = slide->dim.taps % CLT_POOL_BLOCK;
    const clt_i64 tail_start = start + clt_blocks_to_tail(&slide->dim) * CLT_POOL_BLOCK;
    /* Row n of the tails is for a tail of n taps. */
    CLT_GLOBAL CLT_WIDE *tails = totals + CLT_POOL_BLOCK * length;
    CLT_GLOBAL CLT_WIDE *whole_block = tails + CLT_POOL_BLOCK * length;
    CLT_FN(scan_rows)(tails - length, slide, line, start + CLT_POOL_BLOCK - 1, -1, CLT_POOL_BLOCK,
                      length);
    CLT_FN(fill_run)(tails, length, 0);
    CLT_FN(scan_rows)(tails + length, slide, line, tail_start, 1, CLT_POOL_BLOCK, length);
    CLT_FN(scan_rows)(whole_block + length, slide, line, tail_start + CLT_POOL_BLOCK, 1,
                      leftover - 1, length);
    for (clt_i64 row = 1; row < leftover; row++) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++)
            whole_block[row * length + i] =
                CLT_WIDE_FN(add)(whole_block[i], whole_block[row * length + i]);
    }
    for (clt_i64 row = 0; row < CLT_POOL_BLOCK; row++) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++)
            totals[row * length + i] =
                CLT_WIDE_FN(add)(CLT_WIDE_FN(add)(totals[row * length + i], middles[i]),
                                 tails[(row + leftover) * length + i]);
    }
}

/* The first output whose window starts at this position or later. */
CLT_INLINE clt_i64 CLT_FN(first_output_from)(const clt_pool_dim *dim, clt_i64 position) {
    const clt_i64 distance = clt_larger(position + dim->padding, 0);
    return clt_smaller(clt_quotient(distance + dim->stride - 1, dim->stride), dim->output_size);
}

/* Slides along a line that has one element at each position, and stores its outputs together. */
CLT_INLINE void CLT_FN(slide_alone)(const clt_pool_slide *slide, clt_stage_operands at,
                                    CLT_GLOBAL CLT_WIDE *totals, clt_i64 outer, clt_i64 first_block,
                                    clt_i64 blocks) {
    const clt_pool_dim *dim = &slide->dim;
    CLT_GLOBAL const CLT_T *line = (CLT_GLOBAL const CLT_T *)at.input + outer * dim->input_size;
    CLT_GLOBAL const CLT_WIDE *middles =
        (CLT_GLOBAL const CLT_WIDE *)at.middles + outer * slide->blocks + first_block;
    const clt_i64 start = (slide->first_block + first_block) * CLT_POOL_BLOCK;
    for (clt_i64 block = 0; block < blocks; block++)
        CLT_FN(slide_block)(totals + block * CLT_POOL_BLOCK, slide, line, middles + block,
                            start + block * CLT_POOL_BLOCK, 1);

    const clt_i64 first = CLT_FN(first_output_from)(dim, start);
    const clt_i64 count = CLT_FN(first_output_from)(dim, start + blocks * CLT_POOL_BLOCK) - first;
    CLT_GLOBAL CLT_WIDE *divisors = totals + CLT_SLIDE_RUN * CLT_POOL_BLOCK;
    /* Windows that lie inside the input all have one divisor. */
    CLT_WIDE divisor = 1;
    bool was_inside = false;
    for (clt_i64 i = 0; i < count; i++) {
        const clt_i64 position = (first + i) * dim->stride - dim->padding;
        const bool is_inside = position >= 0 && position + dim->taps <= dim->input_size;
        if (slide->finish.division.applies && !(is_inside && was_inside))
            divisor = CLT_FN(slide_divisor)(slide, outer, first + i);
        was_inside = is_inside;
        totals[i] = totals[position - start];
        divisors[i] = divisor;
    }
    CLT_FN(store_run)(at.values, outer * dim->output_size + first, totals, divisors, count,
                      &slide->finish.division);
}

/* Slides one block in vectors across the elements at a position, from number `element` on. */
CLT_INLINE void CLT_FN(slide_across)(const clt_pool_slide *slide, clt_stage_operands at,
                                     CLT_GLOBAL CLT_WIDE *totals, clt_i64 outer, clt_i64 block,
                                     clt_i64 element) {
    const clt_pool_dim *dim = &slide->dim;
    const clt_i64 inner = slide->inner;
    const clt_i64 length = clt_smaller(inner - element, CLT_SLIDE_ELEMENTS);
    const clt_i64 start = (slide->first_block + block) * CLT_POOL_BLOCK;
    const clt_i64 first = CLT_FN(first_output_from)(dim, start);
    const clt_i64 end = CLT_FN(first_output_from)(dim, start + CLT_POOL_BLOCK);
    if (first == end)
        return;
    CLT_FN(slide_block)(
        totals, slide,
        (CLT_GLOBAL const CLT_T *)at.input + outer * dim->input_size * inner + element,
        (CLT_GLOBAL const CLT_WIDE *)at.middles + (outer * slide->blocks + block) * inner + element,
        start, length);
    CLT_GLOBAL CLT_WIDE *divisors = totals + CLT_POOL_BLOCK * length;
    for (clt_i64 output = first; output < end; output++) {
        if (slide->finish.division.applies)
            CLT_FN(fill_run)(divisors, length, CLT_FN(slide_divisor)(slide, outer, output));
        CLT_FN(store_run)(at.values, (outer * dim->output_size + output) * inner + element,
                          totals + (output * dim->stride - dim->padding - start) * length, divisors,
                          length, &slide->finish.division);
    }
}

/* An average has no dilation. */
CLT_FORM(CLT_FN(average_slide_cpu), clt_stage_operands, clt_pool_slide, slide) {
    const clt_i64 element =
        clt_take_digit(&number, clt_divide_up(slide->inner, CLT_SLIDE_ELEMENTS)) *
        CLT_SLIDE_ELEMENTS;
    const clt_i64 first_block =
        clt_take_digit(&number, clt_divide_up(slide->blocks, CLT_SLIDE_RUN)) * CLT_SLIDE_RUN;
    const clt_i64 blocks = clt_smaller(slide->blocks - first_block, CLT_SLIDE_RUN);
    CLT_GLOBAL CLT_WIDE *totals = (CLT_GLOBAL CLT_WIDE *)scratch;
    if (slide->inner == 1) {
        CLT_FN(slide_alone)(slide, at, totals, number, first_block, blocks);
        return 0;
    }
    for (clt_i64 block = first_block; block < first_block + blocks; block++)
        CLT_FN(slide_across)(slide, at, totals, number, block, element);
    return 0;
}
