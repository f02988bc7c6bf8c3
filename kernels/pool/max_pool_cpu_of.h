/* Template: a CPU's form of max-pool, for the host and for OpenCL's CPU devices.
 *
 * A tile's input is copied to a dense box padded with the lowest value, then reduced along one dim
 * at a time by long branch-free loops. Width goes first, which keeps the row-major order of ties.
 */
#include "kernels/pool/boxes_cpu.h"
#include "kernels/pool/load_box_cpu_of.h"

/* A pass reads the values and the indices and writes the spare boxes. Then the two change
 * places. */
typedef struct {
    CLT_GLOBAL CLT_T *values;
    CLT_GLOBAL CLT_T *spare_values;
    CLT_GLOBAL clt_i32 *indices;
    CLT_GLOBAL clt_i32 *spare_indices;
} CLT_FN(boxes);

/* Padding has the index -1, and loses even to the lowest value. */
CLT_INLINE void CLT_FN(take_tap)(CLT_T *best, clt_i32 *best_index, CLT_T value, clt_i32 index) {
    const int best_is_padding = (int)((clt_u32)*best_index >> 31); /* the sign bit */
    const int wins = CLT_FN(beats)(value, *best) | best_is_padding;
    *best = CLT_FN(choose)(wins, value, *best);
    *best_index = clt_choose_i32(wins, index, *best_index);
}

/* step, three_taps and indexed are constants at each call, so each call is a loop of its own. */
CLT_INLINE void CLT_FN(pass_loop)(CLT_FN(boxes) boxes, clt_pool_pass pass, clt_i64 step,
                                  bool three_taps, bool indexed) {
    /* Runs with a step of 1 or 2 are rounded up to whole vectors, to avoid a scalar tail. What
     * spills past a run is overwritten by the next run, or lands in the box's slack. */
    const clt_i64 per_chunk = CLT_CHUNK_BYTES / (indexed && sizeof(CLT_T) > 4 ? 4 : sizeof(CLT_T));
    const clt_i64 length = step > 2 ? pass.length : (pass.length + per_chunk - 1) & -per_chunk;
    for (clt_i64 run = 0; run < pass.runs; run++) {
        CLT_GLOBAL const CLT_T *from = boxes.values + run * pass.run_stride;
        CLT_GLOBAL CLT_T *to = boxes.spare_values + run * pass.length;
        if (!indexed) {
            const clt_i64 middle = three_taps ? pass.middle : 0;
            if (step == 2 && sizeof(CLT_T) == 4) {
                CLT_VECTORIZE_BY_4
                for (clt_i64 i = 0; i < length; i++)
                    to[i] = CLT_FN(first_max)(from[2 * i], from[2 * i + middle],
                                              from[2 * i + pass.last]);
                continue;
            }
            CLT_VECTORIZE
            for (clt_i64 i = 0; i < length; i++)
                to[i] = CLT_FN(first_max)(from[i * step], from[i * step + middle],
                                          from[i * step + pass.last]);
            continue;
        }
        CLT_GLOBAL const clt_i32 *from_index = boxes.indices + run * pass.run_stride;
        CLT_GLOBAL clt_i32 *to_index = boxes.spare_indices + run * pass.length;
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < length; i++) {
            const clt_i64 middle = i * step + pass.middle;
            const clt_i64 last = i * step + pass.last;
            CLT_T best = from[i * step];
            clt_i32 best_index = from_index[i * step];
            if (three_taps)
                CLT_FN(take_tap)(&best, &best_index, from[middle], from_index[middle]);
            CLT_FN(take_tap)(&best, &best_index, from[last], from_index[last]);
            to[i] = best;
            to_index[i] = best_index;
        }
    }
}

/* Chooses the loop for a pass. The commonest steps and offsets get loops in which they are
 * constants. */
CLT_INLINE void CLT_FN(run_pass)(CLT_FN(boxes) boxes, clt_pool_pass pass, bool indexed) {
    if (pass.step == 1 && pass.middle)
        CLT_FN(pass_loop)(boxes, pass, 1, true, indexed);
    else if (pass.step == 1)
        CLT_FN(pass_loop)(boxes, pass, 1, false, indexed);
    else if (pass.step == 2 && pass.middle == 1 && pass.last == 2) {
        /* These assignments change no value, but they make the offsets constants, so that
         * neighbouring taps share their loads. */
        pass.middle = 1;
        pass.last = 2;
        CLT_FN(pass_loop)(boxes, pass, 2, true, indexed);
    } else if (pass.step == 2 && pass.middle == 0 && pass.last == 1) {
        pass.last = 1;
        CLT_FN(pass_loop)(boxes, pass, 2, false, indexed);
    } else
        CLT_FN(pass_loop)(boxes, pass, pass.step, true, indexed);
}

/* Reduces the box along each pooled dim that is left. Its extents shrink by the strides. */
CLT_INLINE CLT_FN(boxes)
    CLT_FN(reduce_box)(CLT_FN(boxes) boxes, clt_i64 *extents, const clt_pool_dim *dims,
                       bool height_done, bool indexed) {
    clt_i64 strides[CLT_POOL_RANK];
    clt_i64 count = clt_box_strides(strides, extents);
    clt_i64 inner = extents[CLT_LANE];
    for (int d = CLT_WIDTH; d >= CLT_DEPTH; d--) {
        const bool is_pooled = dims[d].taps > 1 || dims[d].stride > 1;
        if (is_pooled && !(d == CLT_HEIGHT && height_done)) {
            clt_i64 covered = 1;
            do {
                CLT_FN(run_pass)(boxes, clt_next_pass(&dims[d], &covered, inner, count), indexed);
                const CLT_FN(boxes) swapped = {boxes.spare_values, boxes.values,
                                               boxes.spare_indices, boxes.indices};
                boxes = swapped;
            } while (covered < dims[d].taps);
            extents[d] /= dims[d].stride;
            count /= dims[d].stride;
        }
        inner *= extents[d];
    }
    return boxes;
}

/* Loads a tile's box, reduces it, and stores the results. `indexed` is a constant at each call, so
 * the form without indices has no code for them. */
CLT_INLINE void CLT_FN(pool_tile)(const clt_pool_tiling *tiling, clt_pool_operands at,
                                  clt_i64 number, CLT_GLOBAL clt_u8 *scratch, bool indexed) {
    const clt_pool_geometry *pool = &tiling->pool;
    CLT_GLOBAL const CLT_T *input = (CLT_GLOBAL const CLT_T *)at.input;
    CLT_GLOBAL CLT_T *values = (CLT_GLOBAL CLT_T *)at.values;
    const clt_i64 capacity = tiling->capacity;
    CLT_GLOBAL CLT_T *value_boxes = (CLT_GLOBAL CLT_T *)scratch;
    CLT_GLOBAL clt_i32 *index_boxes = (CLT_GLOBAL clt_i32 *)(value_boxes + 2 * capacity);
    const CLT_FN(boxes) start = {value_boxes, value_boxes + capacity, index_boxes,
                                 index_boxes + (indexed ? capacity : 0)};

    clt_pool_tile tile;
    clt_find_pool_tile(&tile, pool, tiling, number);
    CLT_GLOBAL const CLT_T *source = input + tile.input_offset;
    const bool height_done = !indexed && CLT_FN(load_reduced)(start.values, &tile, pool, source,
                                                              values + tile.value_offset);
    if (!height_done)
        CLT_FN(load_box)(start.values, &tile, pool, source);
    if (indexed)
        clt_number_box(start.indices, &tile, pool->dims);

    const CLT_FN(boxes) result =
        CLT_FN(reduce_box)(start, tile.box, pool->dims, height_done, indexed);

    clt_i64 strides[CLT_POOL_RANK];
    const clt_i64 count = clt_box_strides(strides, tile.box);
    clt_copy_box(values + tile.value_offset, pool->values.strides, result.values, strides,
                 tile.outputs, sizeof(CLT_T));
    if (indexed) {
        CLT_GLOBAL clt_i64 *wide = (CLT_GLOBAL clt_i64 *)(index_boxes + 2 * capacity);
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < count; i++)
            wide[i] = result.indices[i];
        clt_copy_box(at.indices + tile.index_offset, pool->indices.strides, wide, strides,
                     tile.outputs, sizeof(clt_i64));
    }
}

CLT_FORM(CLT_FN(max_pool_cpu), clt_pool_operands, clt_pool_tiling, tiling) {
    CLT_FN(pool_tile)(tiling, at, number, scratch, false);
    return 0;
}

CLT_FORM(CLT_FN(max_pool_indexed_cpu), clt_pool_operands, clt_pool_tiling, tiling) {
    CLT_FN(pool_tile)(tiling, at, number, scratch, true);
    return 0;
}
