/* Where the taps of the rows and runs of small_max_pool_cpu.h lie. */
#ifndef CLT_POOL_SMALL_WINDOWS_H
#define CLT_POOL_SMALL_WINDOWS_H

#include "kernels/pool/geometry.h"

/* The parameters of a pool over the height and the width. A tile has `rows` of the `all_rows` rows
 * of outputs, and one of the `blocks` into which their columns are cut. */
typedef struct {
    clt_pool_geometry pool;
    clt_i64 rows, all_rows, blocks;
    clt_i64 inner_first, inner_end; /* the columns that need no padding; none if there are lanes */
} clt_small_windows;

/* A loop computes at most this many outputs at once. */
#define CLT_WIDEST_VECTOR 8

/* A window's taps along one dim. A tap that is padding, or beyond the window, repeats the tap
 * before it, which leaves the maximum as it is. */
typedef struct {
    clt_i64 offsets[3];
    clt_i32 indices[3];
} clt_three_taps;

typedef struct {
    clt_three_taps taps;
    clt_i64 value, index; /* the offsets of the row's first output */
} clt_small_row;

typedef struct {
    clt_three_taps taps;
    clt_i64 value, index;
    clt_i64 count;
    clt_i32 index_step; /* from an output to the next */
} clt_small_run;

/* The fields are constants at each use, so the compiler makes a separate loop for each. */
typedef struct {
    int step; /* from a window to the next; 0 for a run of one */
    int rows, columns;
    bool indexed;
} clt_small_loop;

CLT_INLINE clt_three_taps clt_find_three_taps(const clt_pool_dim *dim, clt_i64 output,
                                              clt_i64 start, clt_i64 stride, clt_i64 index_stride) {
    const clt_tap_range inside = clt_taps_inside(dim, output);
    clt_three_taps taps;
    clt_i64 position = inside.first;
    CLT_UNROLL
    for (int tap = 0; tap < 3; tap++) {
        taps.offsets[tap] = start + position * stride;
        taps.indices[tap] = (clt_i32)(position * index_stride);
        const bool next_is_inside = position + dim->dilation < inside.end;
        position += next_is_inside ? dim->dilation : 0;
    }
    return taps;
}

CLT_INLINE clt_small_run clt_find_small_run(const clt_pool_geometry *pool, clt_i64 first,
                                            clt_i64 positions) {
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const clt_small_run run = {
        clt_find_three_taps(width, first, 0, pool->input.strides[CLT_WIDTH], 1),
        first * pool->values.strides[CLT_WIDTH], first * pool->indices.strides[CLT_WIDTH],
        positions * pool->dims[CLT_LANE].output_size, positions > 1 ? (clt_i32)width->stride : 0};
    return run;
}

/* The addresses and indices that a loop needs to compute one run of one row. */
typedef struct {
    CLT_GLOBAL const float *lines[3][3]; /* the taps of its first window */
    clt_i32 tap_indices[3][3];
    clt_i32 index_step;
    CLT_GLOBAL float *values;
    CLT_GLOBAL clt_i64 *indices;
} clt_row_run;

CLT_INLINE clt_row_run clt_find_row_run(clt_pool_operands at, CLT_GLOBAL const clt_small_row *row,
                                        const clt_small_run *run, bool indexed) {
    clt_row_run row_run;
    row_run.values = (CLT_GLOBAL float *)at.values + row->value + run->value;
    row_run.indices = indexed ? at.indices + row->index + run->index : 0;
    row_run.index_step = run->index_step;
    CLT_UNROLL
    for (int tap = 0; tap < 9; tap++) {
        const int h = tap / 3;
        const int w = tap % 3;
        row_run.lines[h][w] =
            (CLT_GLOBAL const float *)at.input + row->taps.offsets[h] + run->taps.offsets[w];
        row_run.tap_indices[h][w] = row->taps.indices[h] + run->taps.indices[w];
    }
    return row_run;
}

/* Lists a tile's rows, which run on from plane to plane, and returns their count. */
CLT_INLINE clt_i64 clt_list_small_rows(CLT_GLOBAL clt_small_row *rows,
                                       const clt_small_windows *windows, clt_i64 first) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_pool_dim *height = &pool->dims[CLT_HEIGHT];
    const clt_i64 count = clt_smaller(windows->rows, windows->all_rows - first);
    clt_i64 plane = first;
    clt_i64 h = clt_take_digit(&plane, height->output_size);
    clt_i64 listed = 0;
    while (listed < count) {
        clt_i64 from = 0;
        clt_small_row row = {.value = 0};
        clt_i64 rest = plane;
        CLT_UNROLL
        for (int d = CLT_DEPTH; d >= CLT_BATCH; d--) {
            const clt_i64 position = clt_take_digit(&rest, pool->dims[d].output_size);
            from += position * pool->input.strides[d];
            row.value += position * pool->values.strides[d];
            row.index += position * pool->indices.strides[d];
        }
        CLT_AS_WRITTEN
        for (; h < height->output_size && listed < count; h++, listed++) {
            rows[listed].taps = clt_find_three_taps(
                height, h, from, pool->input.strides[CLT_HEIGHT], pool->dims[CLT_WIDTH].input_size);
            rows[listed].value = row.value + h * pool->values.strides[CLT_HEIGHT];
            rows[listed].index = row.index + h * pool->indices.strides[CLT_HEIGHT];
        }
        plane++;
        h = 0;
    }
    return count;
}

#endif
