/* The operands and the geometry that the pooling kernels share.
 *
 * A tap is one input position of a window. A lane is one of the channels that are interleaved in
 * memory, as they are in a channels-last tensor. */
#ifndef CLT_POOL_GEOMETRY_H
#define CLT_POOL_GEOMETRY_H

#include "kernels/base/form.h"
#include "kernels/base/indexing.h"
#include "kernels/maths/division.h"
#include "kernels/maths/selection.h"

/* Every pool has these six dims, outermost first, some of size 1. Channels are GROUP when each has
 * its own plane in memory, and LANE when they are interleaved. */
enum { CLT_BATCH, CLT_GROUP, CLT_DEPTH, CLT_HEIGHT, CLT_WIDTH, CLT_LANE, CLT_POOL_RANK };

#define CLT_DOMAIN_MAX_POOLED(X, context) \
    CLT_DOMAIN_INTEGER(X, context)        \
    X(u16, context) X(u32, context) X(u64, context) CLT_DOMAIN_REAL(X, context)
#define CLT_DOMAIN_AVERAGED(X, context) X(i64, context) CLT_DOMAIN_REAL(X, context)

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL clt_i64 *indices; /* null if none are wanted */
    CLT_GLOBAL const void *input;
} clt_pool_operands;

/* In the backward pass, the result has the shape of the pool's input, and the gradients and the
 * indices have the shape of the pool's output. */
typedef struct {
    CLT_GLOBAL void *result;
    CLT_GLOBAL const void *gradients;
    CLT_GLOBAL const clt_i64 *indices;
} clt_pool_backward_operands;

/* For a loop over taps. Unrolling it would cost a GPU registers, and it may add up floats. */
#if defined(__OPENCL_C_VERSION__) && !CLT_CLANG_ON_CPU
#define CLT_ROLLED _Pragma("unroll 1")
#else
#define CLT_ROLLED CLT_AS_WRITTEN
#endif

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

CLT_INLINE bool clt_is_unpooled(const clt_pool_dim *dim) {
    return dim->taps == 1 && dim->stride == 1 && dim->padding == 0 &&
           dim->output_size == dim->input_size;
}

/* Strides count elements. */
typedef struct {
    clt_i64 strides[CLT_POOL_RANK];
} clt_pool_layout;

typedef struct {
    clt_pool_dim dims[CLT_POOL_RANK];
    clt_pool_layout input;
    clt_pool_layout values;
    clt_pool_layout indices;
    clt_i64 count; /* of outputs */
} clt_pool_geometry;

/* A launch of the backward pass adds the gradients [first, end) of each plane, counted with their
 * lanes. It adds them to the result if `continues` is set, and otherwise to zeros. */
typedef struct {
    clt_pool_geometry pool;
    clt_i64 first, end;
    clt_i64 continues;
} clt_pool_backward;

/* How a CPU cuts the outputs into tiles. A tile's box is the padded input that it reads. */
typedef struct {
    clt_pool_geometry pool;
    clt_i64 extents[CLT_POOL_RANK];
    clt_i64 capacity; /* elements in a box, slack included */
} clt_pool_tiling;

/* A GPU's work-item computes a strip of outputs. `sizes` counts the work-items along each dim, and
 * `dividers` divides by those counts without a division instruction. */
typedef struct {
    clt_pool_geometry pool;
    clt_divider dividers[CLT_POOL_RANK];
    clt_u32 sizes[CLT_POOL_RANK];
} clt_pool_strips;

/* Returns the scratch bytes that a CPU needs for each element of a box. There are two boxes of
 * values, and for indices two more of int32 and one of int64. */
CLT_INLINE int clt_pool_scratch_per_element(int item_size, bool indexed) {
    return 2 * item_size + (indexed ? 16 : 0);
}

/* The box's length along a dim, for this many outputs. It is a multiple of the stride, so that a
 * strided pass can run across the ends of rows. */
CLT_INLINE clt_i64 clt_box_extent(const clt_pool_dim *dim, clt_i64 outputs) {
    return (outputs + (dim->taps - 1) * dim->dilation / dim->stride) * dim->stride;
}

/* The taps of one output that lie inside the input, as input positions [first, end). */
typedef struct {
    clt_i64 first;
    clt_i64 end;
} clt_tap_range;

CLT_INLINE clt_tap_range clt_taps_inside(const clt_pool_dim *dim, clt_i64 output) {
    const clt_i64 start = output * dim->stride - dim->padding;
    /* The padding and the dilation fit 31 bits, and a GPU pays registers for a wider division. */
    const clt_i64 skipped =
        start < 0 ? (clt_u32)(dim->dilation - 1 - start) / (clt_u32)dim->dilation : 0;
    const clt_tap_range range = {
        start + skipped * dim->dilation,
        clt_smaller(start + (dim->taps - 1) * dim->dilation + 1, dim->input_size)};
    return range;
}

/* Taps are counted in 32 bits, which spares a GPU's registers. */
typedef struct {
    clt_i32 depth, height, width;
} clt_tap_counts;

/* The taps of a window that lie inside the input. The first has this offset and this index. */
typedef struct {
    clt_tap_counts counts;
    clt_i64 offset, index;
} clt_tap_box;

/* Moves a box to its first tap along the next dim in, and returns the number of taps there. */
CLT_INLINE clt_i32 clt_span_box(clt_tap_box *box, const clt_pool_geometry *pool, int d,
                                clt_tap_range taps) {
    const clt_pool_dim *dim = &pool->dims[d];
    box->offset += taps.first * pool->input.strides[d];
    box->index = box->index * dim->input_size + taps.first;
    return taps.end > taps.first
               ? (clt_i32)clt_quotient(taps.end - taps.first - 1, dim->dilation) + 1
               : 0;
}

/* `plane` is the offset of the window's plane. */
CLT_INLINE clt_tap_box clt_make_tap_box(const clt_pool_geometry *pool, clt_i64 plane,
                                        clt_tap_range depth, clt_tap_range height,
                                        clt_tap_range width) {
    clt_tap_box box = {{0, 0, 0}, plane, 0};
    box.counts.depth = clt_span_box(&box, pool, CLT_DEPTH, depth);
    box.counts.height = clt_span_box(&box, pool, CLT_HEIGHT, height);
    box.counts.width = clt_span_box(&box, pool, CLT_WIDTH, width);
    return box;
}

/* The offset of a tap from the first of its box. */
CLT_INLINE clt_i64 clt_tap_offset(const clt_pool_geometry *pool, clt_tap_counts tap) {
    const clt_pool_dim *dims = pool->dims;
    const clt_i64 *strides = pool->input.strides;
    return tap.depth * dims[CLT_DEPTH].dilation * strides[CLT_DEPTH] +
           tap.height * dims[CLT_HEIGHT].dilation * strides[CLT_HEIGHT] +
           tap.width * dims[CLT_WIDTH].dilation * strides[CLT_WIDTH];
}

/* How much greater a tap's index is than that of the first of its box. */
CLT_INLINE clt_i64 clt_tap_index(const clt_pool_dim *dims, clt_tap_counts tap) {
    const clt_i64 row = tap.depth * dims[CLT_DEPTH].dilation * dims[CLT_HEIGHT].input_size +
                        tap.height * dims[CLT_HEIGHT].dilation;
    return row * dims[CLT_WIDTH].input_size + tap.width * dims[CLT_WIDTH].dilation;
}

#endif
