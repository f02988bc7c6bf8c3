/* The scalar maths of every step in kernels/elementwise/steps.h, for the host and for OpenCL
 * alike. */
#ifndef CLT_MATHS_MATHS_H
#define CLT_MATHS_MATHS_H

#include "kernels/maths/casts.h"
#include "kernels/maths/division.h"
#include "kernels/maths/turns.h"

CLT_INLINE clt_b8 clt_add_b8(clt_b8 a, clt_b8 b) {
    return (a | b) != 0;
}

CLT_INLINE clt_b8 clt_minimum_b8(clt_b8 a, clt_b8 b) {
    return (a != 0) & (b != 0);
}

CLT_INLINE clt_b8 clt_maximum_b8(clt_b8 a, clt_b8 b) {
    return clt_add_b8(a, b);
}

CLT_INLINE clt_b8 clt_add_scaled_b8(clt_b8 a, clt_b8 b, clt_b8 alpha) {
    return clt_add_b8(a, clt_minimum_b8(b, alpha));
}

#define clt_bit_and_b8 clt_minimum_b8
#define clt_bit_or_b8 clt_maximum_b8

CLT_INLINE clt_b8 clt_bit_xor_b8(clt_b8 a, clt_b8 b) {
    return (a != 0) ^ (b != 0);
}

CLT_INLINE clt_b8 clt_bit_not_b8(clt_b8 a) {
    return a == 0;
}

/* The templates ask whether an unsigned number is negative, and whether an integer is NaN. */
#ifndef __OPENCL_C_VERSION__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#endif

#define CLT_TAG u8
#define CLT_UNSIGNED clt_u32
#include "kernels/maths/maths_integer_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED

#define CLT_TAG i8
#define CLT_UNSIGNED clt_u32
#include "kernels/maths/maths_integer_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED

#define CLT_TAG i16
#define CLT_UNSIGNED clt_u32
#include "kernels/maths/maths_integer_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED

#define CLT_TAG i32
#define CLT_UNSIGNED clt_u32
#include "kernels/maths/maths_integer_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED

#define CLT_TAG i64
#define CLT_UNSIGNED clt_u64
#include "kernels/maths/maths_integer_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED

#ifndef __OPENCL_C_VERSION__
#pragma GCC diagnostic pop
#endif

#define CLT_TAG f32
#define CLT_UNSIGNED clt_u32
#define CLT_FRACTION_BITS 23
#include "kernels/maths/maths_float_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED
#undef CLT_FRACTION_BITS

#if CLT_HAS_FLOAT64
#define CLT_TAG f64
#define CLT_UNSIGNED clt_u64
#define CLT_FRACTION_BITS 52
#include "kernels/maths/maths_float_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED
#undef CLT_FRACTION_BITS
#endif

/* floor(a / d) for a fixed d, given the clt_divider of |d|. Its shift is complemented if d < 0. */
CLT_INLINE clt_i32 clt_floor_divide_by_i32(clt_i32 a, clt_i32 multiplier, clt_i32 shift) {
    const clt_u32 negate = shift < 0 ? ~0U : 0U;
    const clt_divider divider = {(clt_u32)multiplier, (clt_u32)shift ^ negate};
    const clt_u32 dividend = ((clt_u32)a ^ negate) - negate;
    /* For n < 0, floor(n / d) is ~(~n / d). Complementing a tests the sign of -a without overflow.
     */
    const clt_u32 flip = (clt_i32)(dividend & ((clt_u32)a ^ negate)) < 0 ? ~0U : 0U;
    return (clt_i32)(clt_divide_by(dividend ^ flip, divider) ^ flip);
}

#endif
