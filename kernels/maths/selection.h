/* How max-pool and the reductions choose among the values of each dtype T.
 *
 *   clt_lowest_T()            what padding holds
 *   clt_beats_T(v, best)      1 if a later tap replaces the best so far: it is greater, or a NaN
 *   clt_choose_T(flag, a, b)  a if flag is 1, else b
 *   clt_first_max_T(a, b, c)  the best of three taps, except that it may be any NaN
 *   clt_is_minus_zero_T(v)    1 for the only value that ties with a different one
 *
 * Flags are integers and choices are masks, because gcc does not vectorise the obvious forms. */
#ifndef CLT_MATHS_SELECTION_H
#define CLT_MATHS_SELECTION_H

#include "kernels/base/dtypes.h"

/* Tells whether either argument is NaN. The builtin is one instruction on a CPU. */
#if CLT_FOR_CPU
#define CLT_UNORDERED(a, b) __builtin_isunordered(a, b)
#else
#define CLT_UNORDERED(a, b) isunordered(a, b)
#endif

/* Gives a if flag is 1, and b if it is 0. The negated flag is a mask of all ones or all zeros. */
#define CLT_CHOOSE_BITS(type, flag, a, b) ((type)((b) ^ (((a) ^ (b)) & (type)(0 - (type)(flag)))))

/* Returns a 16-bit float's place in the order, where both zeros are 0 and every NaN is at the
 * top. */
CLT_INLINE clt_i16 clt_half_rank(clt_u16 x, clt_i16 infinity) {
    const clt_i16 magnitude = (clt_i16)(x & 0x7fff);
    const clt_i16 negative = (clt_i16)((clt_i16)x >> 15);
    const clt_i16 rank = (clt_i16)((magnitude ^ negative) - negative);
    /* This is the highest int16 for a NaN, whose magnitude exceeds infinity's, and else the
     * lowest. */
    const clt_i16 least = (clt_i16)(((clt_i16)(infinity - magnitude) >> 15) ^ -0x8000);
    return (clt_i16)(rank > least ? rank : least);
}

#define CLT_TAG u8
#define CLT_LOWEST 0
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG u16
#define CLT_LOWEST 0
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG u32
#define CLT_LOWEST 0
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG u64
#define CLT_LOWEST 0
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG i8
#define CLT_LOWEST (-0x80)
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG i16
#define CLT_LOWEST (-0x8000)
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG i32
#define CLT_LOWEST (-0x7fffffff - 1)
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG i64
#define CLT_LOWEST (-0x7fffffffffffffffL - 1)
#include "kernels/maths/selection_integer_of.h"
#undef CLT_TAG
#undef CLT_LOWEST

#define CLT_TAG f16
#define CLT_INFINITY_BITS 0x7c00
#include "kernels/maths/selection_half_of.h"
#undef CLT_TAG
#undef CLT_INFINITY_BITS

#define CLT_TAG bf16
#define CLT_INFINITY_BITS 0x7f80
#include "kernels/maths/selection_half_of.h"
#undef CLT_TAG
#undef CLT_INFINITY_BITS

#define CLT_TAG f32
#define CLT_UNSIGNED clt_u32
#include "kernels/maths/selection_float_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED

#if CLT_HAS_FLOAT64
#define CLT_TAG f64
#define CLT_UNSIGNED clt_u64
#include "kernels/maths/selection_float_of.h"
#undef CLT_TAG
#undef CLT_UNSIGNED
#endif

#endif
