/* Template: a GPU's form of max-pool, for small windows. A work-item takes STRIP outputs, one under
 * another, in LANES interleaved channels (one vector of type PACKET). It reduces each input row
 * once, and shares that among the outputs whose windows hold the row. Adjacent work-items are
 * adjacent in memory. Counts and offsets fit 31 bits.
 *
 * TAPS_H, TAPS_W, STRIDE_H, DILATION_H and DILATION_W are the window's, so that the loops unroll.
 * USED_DIMS has a bit for each dim that may be longer than 1. INDEXED is 0 or 1. */
#include "kernels/base/packets_gpu.h"
#include "kernels/pool/geometry.h"

#define STRIP_ROWS ((STRIP - 1) * STRIDE_H + (TAPS_H - 1) * DILATION_H + 1)

/* The best value so far in each lane, and its index. Functions take this struct by address, because
 * Mesa 25.0 miscompiles a struct that an unrolled loop fills and copies. */
typedef struct {
    CLT_T values[LANES];
    int indices[LANES];
} NAMED(best);

/* Sets the state that stands for padding, or for a window that has seen no tap yet. */
CLT_INLINE void NAMED(clear)(NAMED(best) *best) {
    EACH_LANE (lane) {
        best->values[lane] = CLT_FN(lowest)();
        best->indices[lane] = -1;
    }
}

CLT_INLINE void NAMED(combine)(NAMED(best) *best, const NAMED(best) *later) {
    EACH_LANE (lane) {
        const CLT_T value = later->values[lane];
        const int index = later->indices[lane];
        if (CLT_FN(beats)(value, best->values[lane]) | (INDEXED && best->indices[lane] < 0)) {
            best->values[lane] = value;
            best->indices[lane] = index;
        }
    }
}

/* Loads one tap of a row, or padding if the tap lies outside the input. `line` numbers the row in
 * its plane. A negative column has wrapped round to a large one, so one comparison tests both
 * ends. */
CLT_INLINE void NAMED(load_tap)(NAMED(best) *tap, global const CLT_T *row, bool row_inside,
                                uint line, uint column, uint width, uint stride) {
    NAMED(clear)(tap);
    if (row_inside && column < width) {
        LOAD_PACKET(tap->values, CLT_TAG, PACKET, row + column * stride)
        EACH_LANE (lane)
            tap->indices[lane] = line * width + column;
    }
}

/* Finds the maximum of a window's taps in one row. `left` is negative if the window starts in the
 * padding. */
CLT_INLINE void NAMED(reduce_row)(NAMED(best) *best, global const CLT_T *row, bool row_inside,
                                  uint line, int left, uint width, uint stride) {
    NAMED(load_tap)(best, row, row_inside, line, left, width, stride);
    CLT_UNROLL
    for (int tap = 1; tap < TAPS_W; tap++) {
        NAMED(best) later;
        NAMED(load_tap)(&later, row, row_inside, line, left + tap * DILATION_W, width, stride);
        NAMED(combine)(best, &later);
    }
}

CLT_INLINE uint NAMED(offset)(const clt_pool_layout *layout, const int *position) {
    uint offset = 0;
    CLT_UNROLL
    for (int dim = 0; dim < CLT_POOL_RANK; dim++)
        offset += position[dim] * (uint)layout->strides[dim];
    return offset;
}

CLT_FORM(CLT_FN(max_pool_gpu), clt_pool_operands, clt_pool_strips, strips) {
    const clt_pool_geometry *pool = &strips->pool;
    uint rest = number;
    int position[CLT_POOL_RANK];
    CLT_UNROLL
    for (int dim = CLT_POOL_RANK - 1; dim >= 0; dim--) {
        const bool used = (USED_DIMS >> dim) & 1;
        const uint outer = used ? clt_divide_by(rest, strips->dividers[dim]) : rest;
        position[dim] = used ? rest - outer * strips->sizes[dim] : 0;
        rest = outer;
    }
    position[CLT_HEIGHT] *= STRIP;
    position[CLT_LANE] *= LANES;

    const clt_pool_dim depth = pool->dims[CLT_DEPTH];
    const clt_pool_dim height = pool->dims[CLT_HEIGHT];
    const clt_pool_dim width = pool->dims[CLT_WIDTH];
    const int front = position[CLT_DEPTH] * (int)depth.stride - (int)depth.padding;
    const int top = position[CLT_HEIGHT] * (int)height.stride - (int)height.padding;
    const int left = position[CLT_WIDTH] * (int)width.stride - (int)width.padding;
    const int plane[CLT_POOL_RANK] = {position[CLT_BATCH], position[CLT_GROUP], 0, 0, 0,
                                      position[CLT_LANE]};
    global const CLT_T *input = (global const CLT_T *)at.input + NAMED(offset)(&pool->input, plane);

    NAMED(best) best[STRIP];
    CLT_UNROLL
    for (int out = 0; out < STRIP; out++)
        NAMED(clear)(&best[out]);

    const bool has_depth = (USED_DIMS >> CLT_DEPTH) & 1;
    for (int tap = 0; tap < (has_depth ? (int)depth.taps : 1); tap++) {
        const uint d = has_depth ? front + tap * (int)depth.dilation : 0;
        if (has_depth && d >= (uint)depth.input_size)
            continue;
#if STRIP_ROWS * TAPS_W * LANES <= 80
        CLT_UNROLL
#else /* Unrolled, a larger loop would start all its loads at once and run out of registers. */
#pragma unroll 1
#endif
        for (int row = 0; row < STRIP_ROWS; row++) {
            const uint h = top + row;
            const uint row_offset = d * (uint)pool->input.strides[CLT_DEPTH] +
                                    h * (uint)pool->input.strides[CLT_HEIGHT];
            NAMED(best) reduced;
            NAMED(reduce_row)(&reduced, input + row_offset, h < (uint)height.input_size,
                              d * (uint)height.input_size + h, left, width.input_size,
                              pool->input.strides[CLT_WIDTH]);
            CLT_UNROLL
            for (int out = 0; out < STRIP; out++) {
                const int row_in_window = row - out * STRIDE_H;
                if (row_in_window >= 0 && row_in_window % DILATION_H == 0 &&
                    row_in_window / DILATION_H < TAPS_H)
                    NAMED(combine)(&best[out], &reduced);
            }
        }
    }

    CLT_UNROLL
    for (int out = 0; out < STRIP; out++) {
        if (position[CLT_HEIGHT] < (int)height.output_size) {
            global CLT_T *to = (global CLT_T *)at.values + NAMED(offset)(&pool->values, position);
            STORE_PACKET(best[out].values, CLT_TAG, PACKET, to)
#if INDEXED
            global long *indices = at.indices + NAMED(offset)(&pool->indices, position);
            EACH_LANE (lane)
                indices[lane * pool->indices.strides[CLT_LANE]] = best[out].indices[lane];
#endif
        }
        position[CLT_HEIGHT]++;
    }
    return 0;
}
