/* A CPU's forms of float32 max-pool for windows of up to 3 by 3, which make one pass over the
 * input.
 *
 * A tile is some rows of outputs. A run is the outputs of a row that have the same taps: all the
 * lanes at one position, or with one lane, the positions whose windows need no padding. */
#ifndef CLT_POOL_SMALL_MAX_POOL_CPU_H
#define CLT_POOL_SMALL_MAX_POOL_CPU_H

#include "kernels/pool/small_windows.h"
#include "kernels/tiles/blocks.h"

#if defined(__x86_64__) && !defined(__clang__)
#include <immintrin.h>
#endif

#define CLT_TAG x4
#define CLT_VECTOR_LENGTH 4
#include "kernels/pool/small_runs_cpu_of.h"
#undef CLT_TAG
#undef CLT_VECTOR_LENGTH

#ifdef __AVX__
#define CLT_TAG x8
#define CLT_VECTOR_LENGTH 8
#include "kernels/pool/small_runs_cpu_of.h"
#undef CLT_TAG
#undef CLT_VECTOR_LENGTH
#define clt_small_runs_widest clt_small_runs_x8
#else
#define clt_small_runs_widest clt_small_runs_x4
#endif

/* Computes one run in each of a tile's rows, with the narrowest loop that covers its window.
 * CLT_LOOP takes the vector width, the step between windows, and the window's height and width. */
CLT_INLINE void clt_small_loops(clt_pool_operands at, CLT_GLOBAL const clt_small_row *rows,
                                clt_i64 count, clt_small_run run, const clt_pool_dim *dims,
                                bool indexed) {
#define CLT_LOOP(vector, step, height, width) \
    clt_small_runs_##vector(at, rows, count, run, (clt_small_loop){step, height, width, indexed})
    const bool narrow = run.count < CLT_WIDEST_VECTOR;
    /* NOLINTBEGIN(bugprone-branch-clone): without AVX the widest vector has 4 floats */
    if (run.count == 1)
        CLT_LOOP(x4, 0, 3, 3);
    else if (run.index_step != 2)
        CLT_LOOP(widest, 1, 3, 3);
    else if (dims[CLT_WIDTH].taps == 2 && narrow)
        CLT_LOOP(x4, 2, 2, 2);
    else if (dims[CLT_WIDTH].taps == 2)
        CLT_LOOP(widest, 2, 2, 2);
    else if (narrow)
        CLT_LOOP(x4, 2, 3, 3);
    else if (dims[CLT_HEIGHT].taps == 1)
        CLT_LOOP(widest, 2, 1, 3);
    else
        CLT_LOOP(widest, 2, 3, 3);
        /* NOLINTEND(bugprone-branch-clone) */
#undef CLT_LOOP
}

CLT_INLINE void clt_small_tile(const clt_small_windows *windows, clt_pool_operands at,
                               clt_i64 number, CLT_GLOBAL clt_u8 *scratch, bool indexed) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_i64 blocks = windows->blocks;
    const clt_i64 block = clt_take_digit(&number, blocks);
    CLT_GLOBAL clt_small_row *rows = (CLT_GLOBAL clt_small_row *)scratch;
    const clt_i64 count = clt_list_small_rows(rows, windows, number * windows->rows);

    /* The inner positions, whose windows need no padding, are shared among the blocks. A block's
     * share is one run, which comes first because it reads the rows in order. Block 0 also takes
     * each edge position, as a run of its own. If there are no inner positions, all the positions
     * are shared, and each is a run. */
    const clt_i64 inner = windows->inner_end - windows->inner_first;
    const clt_i64 width = pool->dims[CLT_WIDTH].output_size;
    const clt_i64 shared = inner ? inner : width;
    const clt_i64 before = clt_first_of_share(shared, block, blocks);
    const clt_i64 share = clt_first_of_share(shared, block + 1, blocks) - before;
    const clt_i64 edges = block == 0 ? width - inner : 0;
    const clt_i64 runs = inner ? 1 + edges : share;
    for (clt_i64 run_number = 0; run_number < runs; run_number++) {
        const bool is_inner = inner && run_number == 0;
        const bool is_edge = inner && run_number != 0;
        /* The edges on the right lie beyond the inner positions. */
        const clt_i64 edge = run_number - 1 + (run_number > windows->inner_first ? inner : 0);
        const clt_i64 first = is_edge ? edge : windows->inner_first + before + run_number;
        const clt_small_run run = clt_find_small_run(pool, first, is_inner ? share : 1);
        clt_small_loops(at, rows, count, run, pool->dims, indexed);
    }
}

CLT_FORM(clt_small_max_pool_cpu_f32, clt_pool_operands, clt_small_windows, windows) {
    clt_small_tile(windows, at, number, scratch, false);
    return 0;
}

CLT_FORM(clt_small_max_pool_indexed_cpu_f32, clt_pool_operands, clt_small_windows, windows) {
    clt_small_tile(windows, at, number, scratch, true);
    return 0;
}

#endif
