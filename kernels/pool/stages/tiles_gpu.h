/* How a GPU cuts stages and slides into tiles. A work-group does one tile, in local memory. Every
 * count and offset fits 31 bits. */
#ifndef CLT_POOL_STAGES_TILES_GPU_H
#define CLT_POOL_STAGES_TILES_GPU_H

#include "kernels/pool/axes_gpu.h"
#include "kernels/pool/stages/stage.h"

/* A clt_pool_finish. */
typedef struct {
    clt_division division;
    clt_pool_axis windows[3];
} clt_tile_finish;

/* A dense array with a pool's dims, from CLT_GROUP on. */
typedef struct {
    clt_radix extents[CLT_POOL_RANK - CLT_GROUP];
    clt_u32 count;
} clt_tile_shape;

/* In a stage of two passes a work-item makes a fan of this many results at once. They lie evenly
 * apart along a dim that the pass does not pool, so they share the finding of their window. */
#define CLT_POOL_FAN 4

CLT_INLINE int clt_fan_dim(bool sums, bool is_first_pass) {
    return sums == is_first_pass ? CLT_WIDTH : CLT_HEIGHT;
}

/* A tile has whole windows, or else some parts of one. */
typedef struct {
    clt_pool_axis axis;
    clt_radix parts, tiles_per_window;
} clt_tile_axis;

typedef struct {
    clt_tile_finish finish;
    clt_tile_axis axes[3];                /* from CLT_DEPTH on */
    clt_tile_shape grid;                  /* of tiles, in one batch */
    clt_tile_shape box;                   /* the input that a tile reads, with no padding */
    clt_tile_shape between;               /* the results of the first of two passes */
    clt_tile_shape tile;                  /* its outputs */
    clt_tile_shape first_fans, last_fans; /* the work of each pass */
    clt_u32 groups, lanes;
    clt_u32 input_strides[CLT_POOL_RANK];
    clt_u32 value_strides[CLT_POOL_RANK];
    clt_u32 index_strides[CLT_POOL_RANK];
} clt_stage_tiles;

/* An array in local memory that is read at a stride skips one slot after this many, to spread the
 * reads over the banks. */
#define CLT_POOL_BANKS 32

/* A block in local memory has a further row. It holds the middles of a head's block, and puts
 * neighbouring blocks in different banks. */
#define CLT_SLIDE_BLOCK_ROWS (CLT_POOL_BLOCK + 1)

/* A tile is `outers` lines by `blocks` blocks by `columns` elements of a row. For each line, local
 * memory holds those blocks as heads, and then one more than that as tails. */
typedef struct {
    clt_tile_finish finish;
    clt_radix outers, blocks, columns, stored_blocks;
    clt_radix block_tiles, column_tiles;
    clt_radix inner, stride, lanes, plane;
    clt_i32 axis, all_outers, all_blocks, first_block, blocks_to_tail, leftover_taps;
    clt_i32 row_elements, line_elements, padding_elements, outputs;
} clt_slide_tiles;

#ifdef __OPENCL_C_VERSION__

/* As clt_counted_size. */
CLT_INLINE uint clt_tile_counted_size(const clt_tile_finish *finish, int d, int output) {
    const clt_pool_axis *axis = &finish->windows[d - CLT_DEPTH];
    const clt_span window = clt_axis_window(axis, output);
    const int margin = finish->division.counts_padding ? axis->padding : 0;
    return min(window.end, axis->input_size + margin) - max(window.first, -margin);
}

#endif

#endif
