/* Template: the maths of one float type, whose bits fit CLT_UNSIGNED. */

#include "kernels/maths/functions_of.h"
#include "kernels/maths/maths_number_of.h"

/* Each of these builds on those above it. */
#include "kernels/maths/exponentials_of.h"
#include "kernels/maths/trigonometry_of.h"

CLT_INLINE CLT_T CLT_FN(add)(CLT_T a, CLT_T b) {
    return a + b;
}

CLT_INLINE CLT_T CLT_FN(sub)(CLT_T a, CLT_T b) {
    return a - b;
}

CLT_INLINE CLT_T CLT_FN(mul)(CLT_T a, CLT_T b) {
    return a * b;
}

CLT_INLINE CLT_T CLT_FN(neg)(CLT_T a) {
    return -a;
}

CLT_INLINE CLT_T CLT_FN(abs)(CLT_T a) {
    return CLT_LIBM(fabs)(a);
}

CLT_INLINE CLT_T CLT_FN(floor)(CLT_T a) {
    return CLT_LIBM(floor)(a);
}

CLT_INLINE CLT_T CLT_FN(ceil)(CLT_T a) {
    return CLT_LIBM(ceil)(a);
}

CLT_INLINE CLT_T CLT_FN(round)(CLT_T a) {
    return CLT_LIBM(rint)(a);
}

CLT_INLINE CLT_T CLT_FN(trunc)(CLT_T a) {
    return CLT_LIBM(trunc)(a);
}

CLT_INLINE CLT_T CLT_FN(leaky_relu)(CLT_T a, CLT_T slope) {
    return a > 0 ? a : a * slope;
}

CLT_INLINE CLT_T CLT_FN(frac)(CLT_T a) {
    return a - CLT_LIBM(trunc)(a);
}

CLT_INLINE CLT_T CLT_FN(copysign)(CLT_T a, CLT_T sign) {
    return CLT_LIBM(copysign)(a, sign);
}

CLT_INLINE clt_b8 CLT_FN(signbit)(CLT_T a) {
    return (clt_b8)(CLT_FN(bits_of)(a) >> CLT_SIGN_SHIFT);
}

CLT_INLINE CLT_T CLT_FN(hardsigmoid)(CLT_T a) {
    return CLT_FN(divide)(CLT_FN(within)(a + 3, 0, 6), 6);
}

CLT_INLINE CLT_T CLT_FN(hardswish)(CLT_T a) {
    return CLT_FN(divide)(a * CLT_FN(within)(a + 3, 0, 6), 6);
}

CLT_INLINE CLT_T CLT_FN(softsign)(CLT_T a) {
    return CLT_FN(divide)(a, CLT_LIBM(fabs)(a) + 1);
}

/* It starts from the nearer end, so that weights of 0 and 1 give the ends exactly. */
CLT_INLINE CLT_T CLT_FN(lerp)(CLT_T start, CLT_T end, CLT_T weight) {
    const bool is_near_start = CLT_LIBM(fabs)(weight) < 0.5f;
    return CLT_FN(fma)(is_near_start ? weight : weight - 1, end - start,
                       is_near_start ? start : end);
}

/* Minus infinity becomes -for_infinity. */
CLT_INLINE CLT_T CLT_FN(nan_to_num)(CLT_T a, CLT_T for_nan, CLT_T for_infinity) {
    const CLT_T bounded = CLT_LIBM(copysign)((CLT_T)1, a) * for_infinity;
    const CLT_T unless_nan = CLT_FN(blend)(CLT_LIBM(fabs)(a) == INFINITY, bounded, a);
    return a != a ? for_nan : unless_nan;
}

CLT_INLINE CLT_T CLT_FN(hardshrink)(CLT_T a, CLT_T lambda) {
    return CLT_LIBM(fabs)(a) <= lambda ? (CLT_T)0 : a;
}

CLT_INLINE CLT_T CLT_FN(add_scaled)(CLT_T a, CLT_T b, CLT_T alpha) {
    return CLT_FN(fma)(alpha, b, a);
}

/* The two selections differ only for zeros of both signs and for a NaN. ORing their bits gives -0
 * for the first, and a NaN for the second. */
CLT_INLINE CLT_T CLT_FN(minimum)(CLT_T a, CLT_T b) {
    const CLT_T first = a < b ? a : b;
    const CLT_T second = b < a ? b : a;
    return CLT_FN(from_bits)(CLT_FN(bits_of)(first) | CLT_FN(bits_of)(second));
}

CLT_INLINE CLT_T CLT_FN(maximum)(CLT_T a, CLT_T b) {
    return -CLT_FN(minimum)(-a, -b);
}

/* These are as minimum, but a selection is masked out where it has taken the only NaN. */
CLT_INLINE CLT_T CLT_FN(fmin)(CLT_T a, CLT_T b) {
    const CLT_UNSIGNED b_is_nan = CLT_FN(mask_of)(b != b);
    const CLT_UNSIGNED first = CLT_FN(bits_of)(a < b ? a : b) & ~b_is_nan;
    const CLT_UNSIGNED second = CLT_FN(bits_of)(b < a ? b : a);
    return CLT_FN(from_bits)(first | (second & (CLT_FN(mask_of)(a == a) | b_is_nan)));
}

CLT_INLINE CLT_T CLT_FN(fmax)(CLT_T a, CLT_T b) {
    const CLT_UNSIGNED b_is_nan = CLT_FN(mask_of)(b != b);
    const CLT_UNSIGNED first = CLT_FN(bits_of)(a > b ? a : b) | b_is_nan;
    const CLT_UNSIGNED second = CLT_FN(bits_of)(b > a ? b : a);
    return CLT_FN(from_bits)(first & (second | ~(CLT_FN(mask_of)(a == a) | b_is_nan)));
}

/* C's fmod, by long division of the significands. Libraries' versions are slow for large quotients
 * and some give up when the quotient overflows. */
CLT_INLINE CLT_T CLT_FN(long_fmod)(CLT_T a, CLT_T b) {
    const CLT_T top = CLT_LIBM(fabs)(a);
    const CLT_T bottom = CLT_LIBM(fabs)(b);
    if (!(top < INFINITY && bottom > 0))
        return NAN;
    if (top < bottom)
        return a;

    const clt_u64 unit = (clt_u64)1 << CLT_FRACTION_BITS;
    const clt_u64 top_bits = CLT_FN(bits_of)(top);
    const clt_u64 bottom_bits = CLT_FN(bits_of)(bottom);
    const clt_u64 top_exponent = top_bits < unit ? 1 : top_bits >> CLT_FRACTION_BITS;
    const clt_u64 bottom_exponent = bottom_bits < unit ? 1 : bottom_bits >> CLT_FRACTION_BITS;
    const clt_u64 divisor = bottom_bits - (bottom_exponent - 1) * unit;
    clt_u64 rest = top_bits - (top_exponent - 1) * unit;
    clt_i64 gap = (clt_i64)(top_exponent - bottom_exponent);
    do {
        const clt_i64 shift = clt_smaller(gap, 63 - CLT_FRACTION_BITS);
        rest = (rest << shift) % divisor;
        gap -= shift;
    } while (gap > 0);

    const CLT_T scale = CLT_FN(from_bits)((CLT_UNSIGNED)(bottom_exponent * unit));
    return CLT_LIBM(copysign)((CLT_T)(clt_i64)rest * ((CLT_T)1 / (CLT_T)unit) * scale, a);
}

/* A truncated quotient that fits the significand is at most one too large. Any leaves an exact
 * residual, so a second turn does for one of twice as many bits. */
CLT_INLINE CLT_T CLT_FN(fmod_fast)(CLT_T a, CLT_T b, bool thorough, clt_u32 *unsure) {
    const CLT_T limit = (CLT_T)CLT_UNIT * (thorough ? (CLT_T)CLT_UNIT : 1);
    const CLT_T top = CLT_LIBM(fabs)(a);
    const CLT_T bottom = CLT_LIBM(fabs)(b);
    const CLT_T quotient = CLT_LIBM(floor)(CLT_FN(divide)(top, bottom));
    CLT_T rest = CLT_FN(fma)(-quotient, bottom, top);
    if (thorough)
        rest = CLT_FN(fma)(-CLT_LIBM(floor)(CLT_FN(divide)(rest, bottom)), bottom, rest);
    *unsure |= ((quotient >= limit) & (b != 0)) | (bottom == INFINITY);
    return CLT_LIBM(copysign)(rest + (rest < 0 ? bottom : (CLT_T)0), a);
}

/* This is inline, because a call within a call takes stack on a GPU. */
CLT_INLINE CLT_T CLT_FN(exact_fmod)(CLT_T a, CLT_T b) {
    clt_u32 vast = 0;
    const CLT_T usual = CLT_FN(fmod_fast)(a, b, true, &vast);
    return vast ? CLT_FN(long_fmod)(a, b) : usual;
}

CLT_NOINLINE CLT_T CLT_FN(fmod)(CLT_T a, CLT_T b) {
    return CLT_FN(exact_fmod)(a, b);
}

/* Turns fmod's result into the remainder, which has the sign of b. */
CLT_INLINE CLT_T CLT_FN(toward_divisor)(CLT_T rest, CLT_T b) {
    return CLT_LIBM(copysign)((CLT_T)1, b) * rest < 0 ? rest + b : rest;
}

/* Python's recipe, which PyTorch and NumPy share. `remainder` is fmod's. */
CLT_INLINE CLT_T CLT_FN(floor_by_remainder)(CLT_T a, CLT_T b, CLT_T remainder) {
    const int overshoots = (remainder != 0) & ((remainder < 0) != (b < 0));
    const CLT_T multiple = a - (b == 0 ? (CLT_T)0 : remainder);
    const CLT_T quotient = CLT_FN(divide)(multiple, b) - (overshoots ? (CLT_T)1 : (CLT_T)0);
    const CLT_T whole = CLT_LIBM(floor)(quotient);
    const CLT_T sign = CLT_FN(from_bits)(CLT_FN(bits_of)(a) ^ CLT_FN(bits_of)(b));
    return CLT_LIBM(copysign)(whole + (quotient - whole > 0.5f ? (CLT_T)1 : (CLT_T)0), sign);
}

CLT_NOINLINE CLT_T CLT_FN(floor_divide)(CLT_T a, CLT_T b) {
    return CLT_FN(floor_by_remainder)(a, b, CLT_FN(exact_fmod)(a, b));
}

/* The true floor: a rounded quotient is at most one too high, which the residual's sign shows. The
 * recipe gives the same until the quotient is within two bits of filling the significand. */
CLT_INLINE CLT_T CLT_FN(floor_divide_fast)(CLT_T a, CLT_T b, bool thorough, clt_u32 *unsure) {
    if (thorough)
        return CLT_FN(floor_by_remainder)(a, b, CLT_FN(fmod_fast)(a, b, true, unsure));
    const CLT_T limit = (CLT_T)((clt_u64)1 << (CLT_FRACTION_BITS - 2));
    const CLT_T quotient = CLT_LIBM(floor)(CLT_FN(divide)(a, b));
    const CLT_T residual = CLT_FN(fma)(-quotient, b, a);
    const CLT_T toward_b = CLT_LIBM(copysign)((CLT_T)1, b) * residual;
    *unsure |= ((CLT_LIBM(fabs)(quotient) >= limit) & (b != 0)) | (CLT_LIBM(fabs)(b) == INFINITY);
    return quotient - (toward_b < 0 ? (CLT_T)1 : (CLT_T)0);
}
