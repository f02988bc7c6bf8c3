/* The parts of a CPU's max-pool that do not depend on the dtype: finding a tile, copying its box,
 * and planning the passes over that. A tile's box is the padded input that the tile reads. */
#ifndef CLT_POOL_BOXES_CPU_H
#define CLT_POOL_BOXES_CPU_H

#include "kernels/pool/geometry.h"
#include "kernels/tiles/blocks.h"

typedef struct {
    clt_i64 outputs[CLT_POOL_RANK]; /* the tile's extents */
    clt_i64 box[CLT_POOL_RANK];     /* its box's extents */
    clt_i64 inside[CLT_POOL_RANK];  /* the extents of the part that is input, not padding */
    clt_i64 first[CLT_POOL_RANK];   /* where that part starts in the input */
    clt_i64 margin[CLT_POOL_RANK];  /* where that part starts in the box */
    clt_i64 top;                    /* the tile's first row of outputs */
    clt_i64 input_offset;
    clt_i64 value_offset;
    clt_i64 index_offset;
    bool padded;
} clt_pool_tile;

CLT_NOINLINE void clt_find_pool_tile(clt_pool_tile *tile, const clt_pool_geometry *pool,
                                     const clt_pool_tiling *tiling, clt_i64 number) {
    tile->input_offset = 0;
    tile->value_offset = 0;
    tile->index_offset = 0;
    tile->padded = false;
    for (int d = CLT_POOL_RANK - 1; d >= 0; d--) {
        const clt_pool_dim *dim = &pool->dims[d];
        clt_i64 position = 0;
        if (tiling->extents[d] < dim->output_size) {
            const clt_i64 count = clt_divide_up(dim->output_size, tiling->extents[d]);
            position = number % count * tiling->extents[d];
            number /= count;
        }
        const clt_i64 outputs = clt_smaller(tiling->extents[d], dim->output_size - position);
        const clt_i64 start = position * dim->stride - dim->padding;
        const clt_i64 span = (outputs - 1) * dim->stride + (dim->taps - 1) * dim->dilation + 1;
        if (d == CLT_HEIGHT)
            tile->top = position;
        tile->outputs[d] = outputs;
        tile->box[d] = clt_box_extent(dim, outputs);
        tile->first[d] = clt_larger(start, 0);
        tile->margin[d] = tile->first[d] - start;
        tile->inside[d] =
            clt_larger(clt_smaller(start + span, dim->input_size) - tile->first[d], 0);
        tile->padded |= tile->inside[d] < span;
        tile->input_offset += tile->first[d] * pool->input.strides[d];
        tile->value_offset += position * pool->values.strides[d];
        tile->index_offset += position * pool->indices.strides[d];
    }
}

/* Sets the strides of a dense box, and returns its element count. */
CLT_INLINE clt_i64 clt_box_strides(clt_i64 *strides, const clt_i64 *extents) {
    clt_i64 count = 1;
    for (int d = CLT_POOL_RANK - 1; d >= 0; d--) {
        strides[d] = count;
        count *= extents[d];
    }
    return count;
}

CLT_INLINE clt_i64 clt_box_offset(const clt_i64 *strides, const clt_i64 *position) {
    clt_i64 offset = 0;
    for (int d = 0; d < CLT_POOL_RANK; d++)
        offset += position[d] * strides[d];
    return offset;
}

/* Copies a box that is one batch deep. It merges dims where the strides allow, so that the rows it
 * copies are as long as they can be. */
CLT_INLINE void clt_copy_box(CLT_GLOBAL void *to, const clt_i64 *to_strides,
                             CLT_GLOBAL const void *from, const clt_i64 *from_strides,
                             const clt_i64 *extents, int item_size) {
    /* These list the dims innermost first, with those of size 1 dropped and neighbours merged. */
    clt_i64 sizes[CLT_POOL_RANK] = {1, 1, 1, 1, 1, 1};
    clt_i64 to_steps[CLT_POOL_RANK] = {0};
    clt_i64 from_steps[CLT_POOL_RANK] = {0};
    int last = -1;
    for (int d = CLT_LANE; d >= CLT_GROUP; d--) {
        if (extents[d] == 1)
            continue;
        if (last < 0 || to_strides[d] != to_steps[last] * sizes[last] ||
            from_strides[d] != from_steps[last] * sizes[last]) {
            last++;
            to_steps[last] = to_strides[d];
            from_steps[last] = from_strides[d];
        }
        sizes[last] *= extents[d];
    }
    for (clt_i64 i = 0; i < sizes[4]; i++) {
        for (clt_i64 j = 0; j < sizes[3]; j++) {
            for (clt_i64 k = 0; k < sizes[2]; k++) {
                const clt_i64 to_at = i * to_steps[4] + j * to_steps[3] + k * to_steps[2];
                const clt_i64 from_at = i * from_steps[4] + j * from_steps[3] + k * from_steps[2];
                const clt_block target = {(CLT_GLOBAL clt_u8 *)to + to_at * item_size, to_steps[0],
                                          to_steps[1]};
                const clt_block source = {(CLT_GLOBAL clt_u8 *)from + from_at * item_size,
                                          from_steps[0], from_steps[1]};
                clt_copy_block(target, source, sizes[0], sizes[1], item_size);
            }
        }
    }
}

/* Fills a box of indices: each element gets its position in the input's plane, and padding gets
 * -1. */
CLT_NOINLINE void clt_number_box(CLT_GLOBAL clt_i32 *box, const clt_pool_tile *tile,
                                 const clt_pool_dim *dims) {
    clt_i64 strides[CLT_POOL_RANK];
    const clt_i64 count = clt_box_strides(strides, tile->box);
    if (tile->padded) {
        for (clt_i64 i = 0; i < count; i++)
            box[i] = -1;
    }
    box += clt_box_offset(strides, tile->margin);
    const clt_i32 width = (clt_i32)tile->inside[CLT_WIDTH];
    const clt_i32 lanes = (clt_i32)tile->inside[CLT_LANE];
    for (clt_i64 plane = 0; plane < tile->inside[CLT_GROUP] * tile->inside[CLT_DEPTH]; plane++) {
        const clt_i64 d = plane % tile->inside[CLT_DEPTH];
        for (clt_i64 h = 0; h < tile->inside[CLT_HEIGHT]; h++) {
            CLT_GLOBAL clt_i32 *row = box + plane / tile->inside[CLT_DEPTH] * strides[CLT_GROUP] +
                                      d * strides[CLT_DEPTH] + h * strides[CLT_HEIGHT];
            const clt_i64 line = (tile->first[CLT_DEPTH] + d) * dims[CLT_HEIGHT].input_size +
                                 tile->first[CLT_HEIGHT] + h;
            const clt_i32 first =
                (clt_i32)(line * dims[CLT_WIDTH].input_size + tile->first[CLT_WIDTH]);
            if (lanes == 1) {
                CLT_VECTORIZE
                for (clt_i32 w = 0; w < width; w++)
                    row[w] = first + w;
                continue;
            }
            for (clt_i32 w = 0; w < width; w++) {
                CLT_VECTORIZE
                for (clt_i32 lane = 0; lane < lanes; lane++)
                    row[lane] = first + w;
                row += lanes;
            }
        }
    }
}

/* A pass reduces a box along one dim. Output i of a run is the maximum of three inputs: those at i
 * * step, i * step + middle and i * step + last. */
typedef struct {
    clt_i64 runs;
    clt_i64 length;     /* outputs per run, and the distance between runs of output */
    clt_i64 run_stride; /* the distance between runs of input */
    clt_i64 step;
    clt_i64 middle; /* 0 in a pass of two taps */
    clt_i64 last;
} clt_pool_pass;

/* Plans the next pass along a dim. Before it, each element is the maximum of *covered taps; each
 * pass up to triples that, and the last one applies the stride. Taps may be counted twice, which
 * changes neither a maximum nor which of equals comes first. Passes run across the ends of rows,
 * leaving values there that nothing uses. */
CLT_INLINE clt_pool_pass clt_next_pass(const clt_pool_dim *dim, clt_i64 *covered, clt_i64 inner,
                                       clt_i64 count) {
    const clt_i64 reach = clt_smaller(3 * *covered, dim->taps);
    const clt_i64 distance = dim->dilation * inner;
    const clt_i64 stride = reach == dim->taps ? dim->stride : 1;
    clt_pool_pass pass = {.runs = 1, .step = 1};
    pass.middle = reach > 2 * *covered ? *covered * distance : 0;
    pass.last = (reach - *covered) * distance;
    if (stride == 1 || inner == 1) {
        pass.length = clt_divide_up(count - pass.last, stride);
        pass.step = stride;
    } else {
        pass.length = inner;
        pass.run_stride = stride * inner;
        pass.runs = clt_divide_up(count - pass.last, pass.run_stride);
    }
    *covered = reach;
    return pass;
}

#endif
