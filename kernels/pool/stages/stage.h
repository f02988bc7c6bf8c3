/* A pool in stages: launches that each do a bounded share of every window.
 *
 * A stage pools some dims by short windows. A long window takes several launches, which work on one
 * dim at a time, in one of two ways:
 *
 * - If the windows overlap little, a stage cuts each into parts of CLT_POOL_PART taps, from its
 *   first tap inside the input. The parts' totals are the window of the next stage.
 * - Otherwise the dim is cut into blocks of CLT_POOL_BLOCK taps, from position 0. A stage makes the
 *   blocks' totals, and a pool of those makes the middles of the windows. A slide then joins each
 *   middle to a head, which is the rest of the block that the window starts in, and to a tail.
 *
 * Averages take their order of additions from these two lengths, on every backend. */
#ifndef CLT_POOL_STAGES_STAGE_H
#define CLT_POOL_STAGES_STAGE_H

#include "kernels/pool/windows.h"

#define CLT_POOL_PART 32
#define CLT_POOL_BLOCK 16

/* Totals that pass between launches have the wide type in an average. In max-pool they may have
 * indices, which are laid out as the totals are, and are positions in the first input's plane. */
typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL clt_i64 *indices; /* null if none are wanted */
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const clt_i64 *input_indices; /* null in the first launch */
    CLT_GLOBAL const void *middles;          /* only in a slide */
    CLT_GLOBAL const clt_i64 *middle_indices;
} clt_stage_operands;

/* How the last launch of an average turns its totals into results. */
typedef struct {
    clt_i64 applies;    /* 0 in every other launch */
    clt_i64 result_tag; /* such as CLT_TAG_f16 */
    clt_i64 divisor;    /* 0 means that the window's size divides */
    clt_i64 counts_padding;
} clt_division;

typedef struct {
    clt_division division;
    clt_pool_dim windows[3]; /* the whole pool's, from CLT_DEPTH on */
} clt_pool_finish;

/* Each window of a dim has `pieces` outputs, which lie side by side. Those are its parts, or else
 * its phases: copies of the window that each start one position later than the one before. Phases
 * give a dilated pool its blocks. A dim that has 0 taps is adaptive. */
typedef struct {
    clt_pool_geometry pool;
    clt_i64 pieces[CLT_POOL_RANK];
    clt_i64 has_phases;
    clt_pool_finish finish;
} clt_pool_stage;

/* A slide's operands are dense: `outers` lines, each with `inner` elements at every position. A row
 * is `dilation` positions, so that a window takes one element from each of `taps` rows. */
typedef struct {
    clt_pool_dim dim;
    clt_i64 axis; /* which dim that is */
    clt_i64 outers, inner;
    clt_i64 lanes, plane; /* the pool's lanes, and the positions in its first input's plane */
    clt_i64 first_block, blocks; /* that windows start in; each has a row of middles */
    clt_pool_finish finish;
} clt_pool_slide;

CLT_INLINE clt_i64 clt_stage_outputs(const clt_pool_stage *stage, int d) {
    return stage->pool.dims[d].output_size * stage->pieces[d];
}

/* The range is empty if first >= end. */
CLT_INLINE clt_tap_range clt_stage_taps(const clt_pool_stage *stage, int d, clt_i64 output) {
    const clt_pool_dim *dim = &stage->pool.dims[d];
    const clt_i64 piece = clt_take_digit(&output, stage->pieces[d]);
    clt_tap_range taps;
    if (dim->taps) {
        taps = clt_taps_inside(dim, output);
    } else {
        const clt_window window = clt_window_at(dim, output);
        taps.first = window.first;
        taps.end = window.end;
    }
    if (stage->has_phases) {
        taps.first += piece;
        taps.end = clt_smaller(taps.end + piece, dim->input_size);
    } else if (stage->pieces[d] > 1) {
        taps.first += piece * CLT_POOL_PART * dim->dilation;
        taps.end = clt_smaller(taps.end, taps.first + CLT_POOL_PART * dim->dilation);
    }
    return taps;
}

/* The size of an output's window along a dim, as the divisor counts it. */
CLT_INLINE clt_i64 clt_counted_size(const clt_pool_finish *finish, int d, clt_i64 output) {
    const clt_window window = clt_window_at(&finish->windows[d - CLT_DEPTH], output);
    return finish->division.counts_padding ? window.padded : window.end - window.first;
}

/* A window's tail starts this many blocks after its head. */
CLT_INLINE clt_i64 clt_blocks_to_tail(const clt_pool_dim *dim) {
    return dim->taps / CLT_POOL_BLOCK;
}

#endif
