/* Max-pool's geometry and its ordering of values, for every backend and kernel shape. */
#ifndef CLT_POOL_H
#define CLT_POOL_H

#include "division.h"

/* Every pool has these six dims, outermost first, some of size 1. Channels are GROUP when each has
 * its own plane in memory, and LANE when they are interleaved. */
enum { CLT_BATCH, CLT_GROUP, CLT_DEPTH, CLT_HEIGHT, CLT_WIDTH, CLT_LANE, CLT_POOL_RANK };

/* One worker's boxes (pool_tiles_of.h) fit in this many bytes, with slack after each. */
#define CLT_POOL_SCRATCH_BYTES (256 << 10)
#define CLT_POOL_SLACK 128 /* elements that a vector loop may run past a box */

/* A dim that is not pooled has a window of one. */
typedef struct {
    clt_i64 input_size;
    clt_i64 output_size;
    clt_i64 taps;
    clt_i64 stride;
    clt_i64 padding;
    clt_i64 dilation;
} clt_pool_dim;

/* Offsets and strides count elements. */
typedef struct {
    clt_i64 offset;
    clt_i64 strides[CLT_POOL_RANK];
} clt_pool_layout;

typedef struct {
    clt_pool_dim dims[CLT_POOL_RANK];
    clt_pool_layout input;
    clt_pool_layout values;
    clt_pool_layout indices;
    clt_i64 count; /* of outputs */
} clt_pool_geometry;

/* How a CPU cuts the outputs into tiles. A tile's box is the padded input that it reads. */
typedef struct {
    clt_i64 extents[CLT_POOL_RANK];
    clt_i64 count;    /* of tiles */
    clt_i64 capacity; /* elements in a box, slack included */
} clt_pool_tiling;

/* How a GPU numbers its work-items: sizes counts them along each dim. */
typedef struct {
    clt_divider dividers[CLT_POOL_RANK];
    clt_u32 sizes[CLT_POOL_RANK];
    clt_i64 count;
} clt_pool_grid;

/* Two boxes of values; with indices, two more of int32 and one of int64. */
CLT_INLINE int clt_pool_scratch_per_element(int item_size, bool indexed) {
    return 2 * item_size + (indexed ? 16 : 0);
}

/* The box's length along a dim, for this many outputs. It is a multiple of the stride, so that a
 * strided pass can run across the ends of rows. */
CLT_INLINE clt_i64 clt_box_extent(const clt_pool_dim *dim, clt_i64 outputs) {
    return (outputs + (dim->taps - 1) * dim->dilation / dim->stride) * dim->stride;
}

/* clt_beats_T(v, best): a later tap replaces the best so far if it is greater or is a NaN.
 * clt_later_max_T(best, v) is the value that results, except that it may be any NaN. */
#define CLT_INTEGER_ORDER(tag, lowest)                                                             \
    CLT_INLINE clt_##tag clt_lowest_##tag(void) {                                                  \
        return lowest;                                                                             \
    }                                                                                              \
    CLT_INLINE bool clt_beats_##tag(clt_##tag v, clt_##tag best) {                                 \
        return v > best;                                                                           \
    }                                                                                              \
    CLT_INLINE clt_##tag clt_later_max_##tag(clt_##tag best, clt_##tag v) {                        \
        return v > best ? v : best;                                                                \
    }

/* Setting every bit for a NaN is one instruction fewer than selecting it. */
#define CLT_FLOAT_ORDER(tag, bits)                                                                 \
    CLT_INLINE clt_##tag clt_lowest_##tag(void) {                                                  \
        return -INFINITY;                                                                          \
    }                                                                                              \
    CLT_INLINE bool clt_beats_##tag(clt_##tag v, clt_##tag best) {                                 \
        return (v > best) | (v != v);                                                              \
    }                                                                                              \
    CLT_INLINE clt_##tag clt_later_max_##tag(clt_##tag best, clt_##tag v) {                        \
        const clt_##tag greater = v > best ? v : best;                                             \
        return clt_from_bits_##tag(clt_bits_of_##tag(greater) | (v != v ? ~(bits)0 : 0));          \
    }

/* A 16-bit float's place in the order: both zeros are 0, and every NaN is at the top. */
CLT_INLINE clt_i16 clt_half_rank(clt_u16 x, clt_i16 infinity) {
    const clt_i16 magnitude = (clt_i16)(x & 0x7fff);
    const clt_i16 rank = (clt_i16)((clt_i16)x < 0 ? -magnitude : magnitude);
    return (clt_i16)(magnitude > infinity ? 0x7fff : rank);
}

#define CLT_HALF_ORDER(tag, infinity)                                                              \
    CLT_INLINE clt_##tag clt_lowest_##tag(void) {                                                  \
        return 0x8000 | (infinity);                                                                \
    }                                                                                              \
    CLT_INLINE bool clt_beats_##tag(clt_##tag v, clt_##tag best) {                                 \
        const clt_i16 rank = clt_half_rank(v, infinity);                                           \
        return (rank > clt_half_rank(best, infinity)) | (rank == 0x7fff);                          \
    }                                                                                              \
    CLT_INLINE clt_##tag clt_later_max_##tag(clt_##tag best, clt_##tag v) {                        \
        return clt_half_rank(v, infinity) > clt_half_rank(best, infinity) ? v : best;              \
    }

CLT_INTEGER_ORDER(u8, 0)
CLT_INTEGER_ORDER(u16, 0)
CLT_INTEGER_ORDER(u32, 0)
CLT_INTEGER_ORDER(u64, 0)
CLT_INTEGER_ORDER(i8, -0x80)
CLT_INTEGER_ORDER(i16, -0x8000)
CLT_INTEGER_ORDER(i32, -0x7fffffff - 1)
CLT_INTEGER_ORDER(i64, -0x7fffffffffffffffL - 1)
CLT_HALF_ORDER(f16, 0x7c00)
CLT_HALF_ORDER(bf16, 0x7f80)
CLT_FLOAT_ORDER(f32, clt_u32)
CLT_IF_FLOAT64(CLT_FLOAT_ORDER(f64, clt_u64))

/* The taps of one output that lie inside the input, as input positions [first, end). */
typedef struct {
    clt_i64 first;
    clt_i64 end;
} clt_tap_range;

CLT_INLINE clt_tap_range clt_taps_inside(const clt_pool_dim *dim, clt_i64 output) {
    const clt_i64 start = output * dim->stride - dim->padding;
    const clt_tap_range range = {
        start < 0 ? start + clt_round_up(-start, dim->dilation) : start,
        clt_smaller(start + (dim->taps - 1) * dim->dilation + 1, dim->input_size)};
    return range;
}

#endif
