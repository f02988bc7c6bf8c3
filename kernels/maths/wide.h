/* The wider type in which a template adds up the elements of its dtype. */
#ifndef CLT_MATHS_WIDE_H
#define CLT_MATHS_WIDE_H

#include "kernels/maths/maths.h"

/* An i32 holds the sum of one part of a line of small integers. */
#define CLT_WIDE_b8 i32
#define CLT_WIDE_u8 i32
#define CLT_WIDE_i8 i32
#define CLT_WIDE_i16 i32
#define CLT_WIDE_i32 i64
#define CLT_WIDE_i64 i64
#define CLT_WIDE_f16 f32
#define CLT_WIDE_bf16 f32
#define CLT_WIDE_f32 f32
#define CLT_WIDE_f64 f64
#define CLT_WIDE_TAG CLT_PASTE(CLT_WIDE_, CLT_TAG)
#define CLT_WIDE CLT_PASTE(clt_, CLT_WIDE_TAG)
#define CLT_WIDE_FN(name) CLT_PASTE(clt_##name##_, CLT_WIDE_TAG)
#define CLT_WIDE_IS_FLOAT ((CLT_WIDE)0.5f != 0)
#define CLT_WIDEN(x) ((CLT_WIDE)CLT_FN(widen)(x))
#define CLT_NARROW CLT_PASTE(CLT_PASTE(CLT_T, _from_), CLT_WIDE_TAG)
#define clt_i64_from_i64(x) (x)

/* The quotient is rounded toward zero. */
CLT_INLINE clt_i64 clt_divide_i64(clt_i64 a, clt_i64 b) {
    return b == -1 ? clt_neg_i64(a) : a / b;
}

#endif
