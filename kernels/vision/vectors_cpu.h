/* A CPU's widest vectors, as the templates of this folder spell them out. Each has CLT_WIDTH lanes
 * of the template's wide type. */
#ifndef CLT_VISION_VECTORS_CPU_H
#define CLT_VISION_VECTORS_CPU_H

#include "kernels/maths/wide.h"

#if defined(__AVX512F__)
#define CLT_WIDTH_f32 16
#define CLT_WIDTH_f64 8
#elif defined(__AVX2__)
#define CLT_WIDTH_f32 8
#define CLT_WIDTH_f64 4
#else
#define CLT_WIDTH_f32 4
#define CLT_WIDTH_f64 2
#endif
#define CLT_WIDTH_i32 CLT_WIDTH_f32
#define CLT_WIDTH CLT_PASTE(CLT_WIDTH_, CLT_WIDE_TAG)

/* The unsigned integer of a lane's size. */
#define CLT_LANE_BITS_i32 clt_u32
#define CLT_LANE_BITS_f32 clt_u32
#define CLT_LANE_BITS_f64 clt_u64
#define CLT_LANE_BITS CLT_PASTE(CLT_LANE_BITS_, CLT_WIDE_TAG)

/* A zip cuts two vectors into groups of `span` lanes. From the low or the high half of each group,
 * it takes `unit` lanes of one vector and of the other in turn. This is where its lane i is from.
 */
#define CLT_ZIPPED(i, high, unit, span)                                                 \
    ((i) / (span) * (span) + (high) * (span) / 2 + (i) % (span) / (unit) / 2 * (unit) + \
     (i) % (unit) + (i) % (span) / (unit) % 2 * CLT_WIDTH)

#define CLT_ZIPPED_2(i, h, u, s) CLT_ZIPPED(i, h, u, s), CLT_ZIPPED((i) + 1, h, u, s)
#define CLT_ZIPPED_4(i, h, u, s) CLT_ZIPPED_2(i, h, u, s), CLT_ZIPPED_2((i) + 2, h, u, s)
#define CLT_ZIPPED_8(i, h, u, s) CLT_ZIPPED_4(i, h, u, s), CLT_ZIPPED_4((i) + 4, h, u, s)
#define CLT_ZIPPED_16(i, h, u, s) CLT_ZIPPED_8(i, h, u, s), CLT_ZIPPED_8((i) + 8, h, u, s)
#define CLT_ZIPPED_LANES CLT_PASTE(CLT_ZIPPED_, CLT_WIDTH)

#ifdef __clang__
#define CLT_ZIP(a, b, high, unit, span) \
    __builtin_shufflevector(a, b, CLT_ZIPPED_LANES(0, high, unit, span))
#else
#define CLT_ZIP(a, b, high, unit, span) \
    __builtin_shuffle(a, b, (__typeof__(a)){CLT_ZIPPED_LANES(0, high, unit, span)})
#endif

#endif
