/* A CPU's walk over an elementwise plan, for the host and for OpenCL's CPU devices.
 *
 * A tile is a block of the plan's two innermost dims. Loops see each operand's part of it as one
 * dense array: the tensor itself if it is laid out that way, else a copy in a small buffer. */
#ifndef CLT_TILES_TILES_H
#define CLT_TILES_TILES_H

#include "kernels/base/indexing.h"
#include "kernels/tiles/streaming.h"
#include "kernels/tiles/tiling.h"

typedef struct {
    clt_i64 columns;
    clt_i64 rows;
    clt_i64 position[CLT_TILE_MAX_RANK]; /* of its first element */
} clt_tile;

typedef struct {
    CLT_GLOBAL clt_u8 *base;
    const clt_i64 *strides;
    int item_size;
    clt_i64 ahead; /* bytes from a tile to the one to prefetch, or 0 */
    CLT_GLOBAL clt_u8 *buffer;
    clt_block place; /* the current tile, in the tensor */
    /* These say which tile the buffer holds, so that a broadcast operand's repeating tile is copied
     * only once. */
    CLT_GLOBAL clt_u8 *held_start;
    clt_i64 held_columns;
    clt_i64 held_rows;
} clt_tile_operand;

CLT_INLINE clt_i64 clt_tile_extent(const clt_tiling *tiling, int dim) {
    if (dim == 0)
        return tiling->columns;
    return dim == 1 ? tiling->rows : 1;
}

/* Returns the dim at a level of the walk, where level 0 moves fastest. The XOR swaps dims 0 and 1
 * if rows_first is 1. */
CLT_INLINE int clt_walked_dim(const clt_tiling *tiling, int level) {
    return level < 2 ? level ^ tiling->rows_first : level;
}

CLT_INLINE void clt_clip_tile(clt_tile *tile, const clt_tiling *tiling, const clt_i64 *sizes) {
    /* The volatile keeps the two loads apart. One vector load of both positions would wait for
     * every store before it to finish. */
    const clt_i64 column = *(volatile clt_i64 *)&tile->position[0];
    tile->columns = clt_smaller(tiling->columns, sizes[0] - column);
    tile->rows = clt_smaller(tiling->rows, sizes[1] - tile->position[1]);
}

/* Moves to tile number `index`. Every function in this file that takes a rank needs it to be at
 * least 2. */
CLT_INLINE void clt_seek_tile(clt_tile *tile, const clt_tiling *tiling, int rank,
                              const clt_i64 *sizes, clt_i64 index) {
    for (int dim = 0; dim < CLT_TILE_MAX_RANK; dim++)
        tile->position[dim] = 0;
    CLT_AS_WRITTEN
    for (int level = 0; level < rank && index > 0; level++) {
        const int dim = clt_walked_dim(tiling, level);
        const clt_i64 extent = clt_tile_extent(tiling, dim);
        const clt_i64 count = clt_divide_up(sizes[dim], extent);
        tile->position[dim] = index % count * extent;
        index /= count;
    }
    clt_clip_tile(tile, tiling, sizes);
}

CLT_INLINE void clt_next_tile(clt_tile *tile, const clt_tiling *tiling, int rank,
                              const clt_i64 *sizes) {
    CLT_AS_WRITTEN
    for (int level = 0; level < rank; level++) {
        const int dim = clt_walked_dim(tiling, level);
        tile->position[dim] += clt_tile_extent(tiling, dim);
        if (tile->position[dim] < sizes[dim])
            break;
        tile->position[dim] = 0;
    }
    clt_clip_tile(tile, tiling, sizes);
}

CLT_INLINE void clt_open_operand(clt_tile_operand *operand, const clt_tiling *tiling, int number,
                                 CLT_GLOBAL void *base, const clt_i64 *strides, int item_size,
                                 CLT_GLOBAL clt_u8 *buffer) {
    operand->base = (CLT_GLOBAL clt_u8 *)base;
    operand->strides = strides;
    operand->item_size = item_size;
    const bool is_prefetched = (tiling->prefetched >> number) & 1;
    operand->ahead = is_prefetched ? tiling->lead * strides[tiling->lead_dim] * item_size : 0;
    operand->buffer = buffer;
    operand->place.column_stride = strides[0];
    operand->place.row_stride = strides[1];
    operand->held_start = 0;
    operand->held_columns = 0;
    operand->held_rows = 0;
}

CLT_INLINE clt_i64 clt_tile_offset(const clt_tile *tile, int rank, const clt_i64 *strides) {
    clt_i64 offset = 0;
    CLT_AS_WRITTEN
    for (int dim = 0; dim < rank; dim++)
        offset += tile->position[dim] * strides[dim];
    return offset;
}

/* Finds the tile in the tensor, and tells whether it is dense there. */
CLT_INLINE bool clt_place_tile(clt_tile_operand *operand, const clt_tile *tile, int rank) {
    const clt_i64 offset = clt_tile_offset(tile, rank, operand->strides);
    operand->place.start = operand->base + offset * operand->item_size;
    return operand->place.column_stride == 1 &&
           (tile->rows == 1 || operand->place.row_stride == tile->columns);
}

/* Returns the input's elements for this tile as a dense array, which is a copy if they are not
 * dense in the tensor. */
CLT_INLINE CLT_GLOBAL clt_u8 *clt_read_tile(clt_tile_operand *input, const clt_tile *tile,
                                            int rank) {
    if (clt_place_tile(input, tile, rank))
        return input->place.start;
    const bool fits = tile->rows == 1 ? tile->columns <= input->held_columns
                                      : tile->columns == input->held_columns;
    if (input->place.start != input->held_start || !fits || tile->rows > input->held_rows) {
        const clt_block dense = {input->buffer, 1, tile->columns};
        clt_copy_block(dense, input->place, tile->columns, tile->rows, input->item_size);
        input->held_start = input->place.start;
        input->held_columns = tile->columns;
        input->held_rows = tile->rows;
    }
    return input->buffer;
}

/* Prefetches the operand's part of a later tile, since memory would otherwise be idle while the
 * steps compute. Call it after clt_place_tile. It skips a tile whose elements lie far apart. */
CLT_INLINE void clt_prefetch_tile(const clt_tile_operand *operand, const clt_tile *tile,
                                  const clt_tiling *tiling) {
    if (!operand->ahead)
        return;
    const clt_block place = operand->place;
    const clt_i64 span =
        (tile->columns - 1) * place.column_stride + (tile->rows - 1) * place.row_stride + 1;
    if (span <= 4 * tiling->capacity)
        clt_prefetch((size_t)place.start + operand->ahead, span * operand->item_size);
}

/* Returns the dense array in which to compute the output's elements for this tile. Pass it to
 * clt_write_tile afterwards. */
CLT_INLINE CLT_GLOBAL clt_u8 *clt_begin_tile(clt_tile_operand *output, const clt_tile *tile,
                                             int rank, const clt_tiling *tiling) {
    const bool dense = clt_place_tile(output, tile, rank);
    if (tiling->store == CLT_STORE_DIRECT)
        clt_prefetch_tile(output, tile, tiling);
    return dense && tiling->store == CLT_STORE_DIRECT ? output->place.start : output->buffer;
}

CLT_INLINE void clt_write_tile(const clt_tile_operand *output, clt_stream *stream,
                               const clt_tile *tile, const clt_tiling *tiling,
                               CLT_GLOBAL clt_u8 *elements) {
    const clt_block place = output->place;
    if (elements == place.start)
        return;
    if (tiling->store == CLT_STORE_STREAMED) {
        const bool one_run = place.row_stride == tile->columns;
        const clt_i64 runs = one_run ? 1 : tile->rows;
        const clt_i64 bytes = tile->columns * (one_run ? tile->rows : 1) * output->item_size;
        CLT_AS_WRITTEN
        for (clt_i64 run = 0; run < runs; run++)
            clt_stream_run(stream, place.start + run * place.row_stride * output->item_size,
                           elements + run * bytes, bytes);
    } else {
        const clt_block dense = {elements, 1, tile->columns};
        clt_copy_block(place, dense, tile->columns, tile->rows, output->item_size);
    }
}

#endif
