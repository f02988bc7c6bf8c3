/* Turns a block of random words into numbers of a distribution. There is a set of definitions for
 * each kind of kernels/base/dtypes.h. */
#ifndef CLT_RANDOM_DISTRIBUTIONS_H
#define CLT_RANDOM_DISTRIBUTIONS_H

#include "kernels/maths/maths.h"
#include "kernels/random/random.h"

/* Each dtype's kind, and for a float the bits of its significand. */
#define CLT_DRAWN_i8(X) X(integer, 0)
#define CLT_DRAWN_i16(X) X(integer, 0)
#define CLT_DRAWN_i32(X) X(integer, 0)
#define CLT_DRAWN_i64(X) X(integer, 0)
#define CLT_DRAWN_f16(X) X(f32, 11)
#define CLT_DRAWN_bf16(X) X(f32, 8)
#define CLT_DRAWN_f32(X) X(f32, 24)
#define CLT_DRAWN_f64(X) X(f64, 53)
#define CLT_KIND_COLUMN(kind, digits) kind
#define CLT_DIGITS_COLUMN(kind, digits) digits

/* These describe a template's dtype. */
#define CLT_DRAWN_KIND CLT_PASTE(CLT_DRAWN_, CLT_TAG)(CLT_KIND_COLUMN)
#define CLT_DRAWN_DIGITS CLT_PASTE(CLT_DRAWN_, CLT_TAG)(CLT_DIGITS_COLUMN)
#define CLT_DRAWN CLT_PASTE(clt_drawn_, CLT_DRAWN_KIND)
#define CLT_PER_BLOCK (CLT_PHILOX_WORDS * 4 / (int)sizeof(CLT_DRAWN))

typedef clt_i64 clt_drawn_integer;

CLT_INLINE void clt_draw_integer(clt_i64 *drawn, const clt_u32 *words,
                                 const clt_random_geometry *geometry, CLT_UNUSED int distribution,
                                 CLT_UNUSED int digits) {
    drawn[0] = (clt_i64)(geometry->low + clt_random_below(geometry->range, words[0], words[1]));
    drawn[1] = (clt_i64)(geometry->low + clt_random_below(geometry->range, words[2], words[3]));
}

/* Returns the top bits of a word as a fraction. Only signed integers convert quickly, so `digits`
 * is below 32. */
CLT_INLINE float clt_fraction_f32(const clt_u32 *words, int digits) {
    return (float)(clt_i32)(words[0] >> (32 - digits)) * (1.0f / (float)(1U << digits));
}

/* A fraction that is never 0, and that is finer near 0, where a logarithm makes the tail. */
CLT_INLINE float clt_positive_fraction_f32(const clt_u32 *words) {
    return clt_fraction_f32(words, 31) + 0x1p-32f;
}

#define CLT_TAG f32
#define CLT_DIGITS 24
#include "kernels/random/distributions_of.h"
#undef CLT_TAG
#undef CLT_DIGITS

#if CLT_HAS_FLOAT64
CLT_INLINE double clt_fraction_f64(const clt_u32 *words, CLT_UNUSED int digits) {
    return (double)(clt_i32)(words[1] >> 1) * 0x1p-31 + (double)(clt_i32)(words[0] >> 10) * 0x1p-53;
}

CLT_INLINE double clt_positive_fraction_f64(const clt_u32 *words) {
    return clt_fraction_f64(words, 53) + 0x1p-54;
}

#define CLT_TAG f64
#define CLT_DIGITS 53
#include "kernels/random/distributions_of.h"
#undef CLT_TAG
#undef CLT_DIGITS
#endif

#endif
