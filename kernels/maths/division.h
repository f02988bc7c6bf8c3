/* Correctly rounded division and roots on every device, and integer division by multiplication. */
#ifndef CLT_MATHS_DIVISION_H
#define CLT_MATHS_DIVISION_H

#include "kernels/base/dtypes.h"

#if CLT_HAS_FLOAT64
CLT_INLINE double clt_divide_f64(double a, double b) {
    return a / b;
}

CLT_INLINE double clt_sqrt_f64(double x) {
    return CLT_LIBM_f64(sqrt)(x);
}
#endif

#if CLT_EXACT_DIVISION

CLT_INLINE float clt_divide_f32(float a, float b) {
    return a / b;
}

CLT_INLINE float clt_sqrt_f32(float x) {
    return CLT_LIBM_f32(sqrt)(x);
}

#else

/* Returns the device's own quotient, which OpenCL allows to be 2.5 ULP off. */
CLT_INLINE float clt_rough_divide(float a, float b) {
    const float quotient = a / b;
#if CLT_SPOIL_DIVISION
    const clt_u32 magnitude = clt_bits_of_f32(quotient) & 0x7fffffffU;
    const clt_u32 error = (clt_bits_of_f32(a) * 31U + clt_bits_of_f32(b)) % 5U;
    if (magnitude > 2U && magnitude < 0x7f7ffffeU)
        return clt_from_bits_f32(clt_bits_of_f32(quotient) + error - 2U);
#endif
    return quotient;
}

/* Splits a positive finite float into significand * 2^(exponent - 150), with bit 23 set. */
CLT_INLINE clt_u32 clt_normalise(clt_u32 magnitude, int *exponent) {
    *exponent = (int)(magnitude >> 23);
    if (*exponent > 0)
        return (magnitude & 0x7fffffU) | 0x800000U;
    for (*exponent = 1; magnitude < 0x800000U; --*exponent)
        magnitude <<= 1;
    return magnitude;
}

/* Long division in integers, for operands whose residuals would overflow or underflow. */
CLT_NOINLINE float clt_long_divide(float a, float b) {
    const clt_u32 sign = (clt_bits_of_f32(a) ^ clt_bits_of_f32(b)) & 0x80000000U;
    const clt_u32 top = clt_bits_of_f32(a) & 0x7fffffffU;
    const clt_u32 bottom = clt_bits_of_f32(b) & 0x7fffffffU;
    if (top == 0 || bottom == 0 || top >= 0x7f800000U || bottom >= 0x7f800000U)
        return a / b;

    int top_exponent;
    int bottom_exponent;
    clt_u64 dividend = clt_normalise(top, &top_exponent);
    const clt_u64 divisor = clt_normalise(bottom, &bottom_exponent);
    const int below_one = dividend < divisor;
    const int exponent = top_exponent - bottom_exponent + 127 - below_one;
    if (exponent >= 255)
        return clt_from_bits_f32(sign | 0x7f800000U);

    /* 24 bits of quotient, a rounding bit, and a bit for everything after that. */
    dividend <<= 25 + below_one;
    const clt_u32 quotient = (clt_u32)(dividend / divisor) | (dividend % divisor != 0);
    const int dropped = exponent > 0 ? 2 : (int)clt_smaller(3 - exponent, 28);
    const clt_u32 to_even = (1U << (dropped - 1)) - 1 + ((quotient >> dropped) & 1);
    const clt_u32 exponent_bits = exponent > 0 ? (clt_u32)(exponent - 1) << 23 : 0;
    return clt_from_bits_f32(sign | (exponent_bits + ((quotient + to_even) >> dropped)));
}

CLT_INLINE bool clt_is_moderate(float x) {
    return CLT_LIBM_f32(fabs)(x) > 0x1p-60f && CLT_LIBM_f32(fabs)(x) < 0x1p60f;
}

/* One Newton step leaves the answer or its neighbour, and their exact residuals tell which. */
CLT_INLINE float clt_divide_f32(float a, float b) {
    if (!clt_is_moderate(a) || !clt_is_moderate(b))
        return clt_long_divide(a, b);
    const float rough = clt_rough_divide(a, b);
    const float close = rough + clt_rough_divide(clt_fma_f32(-rough, b, a), b);
    const float residual = clt_fma_f32(-close, b, a);
    const bool too_small = (residual < 0) == (a < 0);
    const float neighbour = clt_from_bits_f32(clt_bits_of_f32(close) + (too_small ? 1U : ~0U));
    const float other_residual = clt_fma_f32(-neighbour, b, a);
    return CLT_LIBM_f32(fabs)(other_residual) < CLT_LIBM_f32(fabs)(residual) ? neighbour : close;
}

/* The device's own root may be 4 ULP off. A float is the answer if x lies between its products with
 * its two neighbours (Tuckerman's test), and each turn moves one step toward that. */
CLT_INLINE float clt_sqrt_f32(float x) {
    if (!(x > 0 && x < INFINITY))
        return CLT_LIBM_f32(sqrt)(x);
    const bool tiny = x < 0x1p-60f;
    x = tiny ? x * 0x1p100f : x;
    clt_u32 bits = clt_bits_of_f32(CLT_LIBM_f32(sqrt)(x));
#if CLT_SPOIL_DIVISION
    bits += clt_bits_of_f32(x) % 7U - 3U;
#endif
    for (int turn = 0; turn < 4; turn++) {
        const float root = clt_from_bits_f32(bits);
        const bool too_small = clt_fma_f32(-root, clt_from_bits_f32(bits + 1), x) > 0;
        const bool too_large = clt_fma_f32(-root, clt_from_bits_f32(bits - 1), x) <= 0;
        bits += (clt_u32)too_small - (clt_u32)too_large;
    }
    return clt_from_bits_f32(bits) * (tiny ? 0x1p-50f : 1.0f);
}

#endif

/* Division by a fixed number from 1 to 2^31, of any number up to 2^31. */
typedef struct {
    clt_u32 multiplier;
    clt_u32 shift;
} clt_divider;

CLT_INLINE clt_divider clt_make_divider(clt_u32 divisor) {
    /* NOLINTBEGIN(clang-analyzer-core.DivideZero): callers refuse a divisor of 0 */
    clt_u32 shift = 0;
    while (((clt_u64)1 << shift) < divisor)
        shift++;
    const clt_u64 excess = ((clt_u64)1 << shift) - divisor;
    const clt_divider divider = {(clt_u32)((excess << 32) / divisor + 1), shift};
    return divider;
    /* NOLINTEND(clang-analyzer-core.DivideZero) */
}

CLT_INLINE clt_u32 clt_divide_by(clt_u32 dividend, clt_divider divider) {
    return (clt_multiply_high(dividend, divider.multiplier) + dividend) >> divider.shift;
}

#endif
