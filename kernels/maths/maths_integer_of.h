/* Template: the maths of one integer type. Arithmetic wraps, so it is done in CLT_UNSIGNED.
 *
 * `?:` widens an 8-bit number to an int, and Mesa 25.0 miscompiles a choice between such a number
 * and a constant. So those choices are `if` statements or masks. */

#include "kernels/maths/maths_number_of.h"

CLT_INLINE CLT_T CLT_FN(add)(CLT_T a, CLT_T b) {
    return (CLT_T)((CLT_UNSIGNED)a + (CLT_UNSIGNED)b);
}

CLT_INLINE CLT_T CLT_FN(sub)(CLT_T a, CLT_T b) {
    return (CLT_T)((CLT_UNSIGNED)a - (CLT_UNSIGNED)b);
}

CLT_INLINE CLT_T CLT_FN(mul)(CLT_T a, CLT_T b) {
    return (CLT_T)((CLT_UNSIGNED)a * (CLT_UNSIGNED)b);
}

CLT_INLINE CLT_T CLT_FN(neg)(CLT_T a) {
    return CLT_FN(sub)(0, a);
}

CLT_INLINE CLT_T CLT_FN(abs)(CLT_T a) {
#if CLT_FOR_CPU
    return a < 0 ? CLT_FN(neg)(a) : a;
#else
    /* The other form becomes an intrinsic that Oclgrind lacks, and PoCL's abs is undefined for the
     * lowest number. */
    const bool is_signed = (CLT_T)-1 < 1;
    return is_signed ? max(a, CLT_FN(neg)(a)) : a;
#endif
}

CLT_INLINE CLT_T CLT_FN(add_scaled)(CLT_T a, CLT_T b, CLT_T alpha) {
    return (CLT_T)((CLT_UNSIGNED)a + (CLT_UNSIGNED)alpha * (CLT_UNSIGNED)b);
}

CLT_INLINE CLT_T CLT_FN(minimum)(CLT_T a, CLT_T b) {
    return b < a ? b : a;
}

CLT_INLINE CLT_T CLT_FN(maximum)(CLT_T a, CLT_T b) {
    return b > a ? b : a;
}

CLT_INLINE CLT_T CLT_FN(bit_and)(CLT_T a, CLT_T b) {
    return a & b;
}

CLT_INLINE CLT_T CLT_FN(bit_or)(CLT_T a, CLT_T b) {
    return a | b;
}

CLT_INLINE CLT_T CLT_FN(bit_xor)(CLT_T a, CLT_T b) {
    return a ^ b;
}

CLT_INLINE CLT_T CLT_FN(bit_not)(CLT_T a) {
    return (CLT_T)~a;
}

/* A count that is negative or too large shifts every bit out. */
CLT_INLINE CLT_T CLT_FN(shift_left)(CLT_T a, CLT_T count) {
    const CLT_UNSIGNED last = 8 * sizeof(CLT_UNSIGNED) - 1;
    const CLT_UNSIGNED shifted = (CLT_UNSIGNED)a << ((CLT_UNSIGNED)count & last);
    return (CLT_T)((CLT_UNSIGNED)count <= last ? shifted : 0);
}

CLT_INLINE CLT_T CLT_FN(shift_right)(CLT_T a, CLT_T count) {
    const CLT_UNSIGNED last = 8 * sizeof(CLT_UNSIGNED) - 1;
    const CLT_UNSIGNED ones_if_too_large = 0 - (CLT_UNSIGNED)((CLT_UNSIGNED)count > last);
    return (CLT_T)(a >> (((CLT_UNSIGNED)count | ones_if_too_large) & last));
}

/* A negative power is truncated, so it is 0 unless the base is 1 or -1. */
CLT_INLINE CLT_T CLT_FN(pow)(CLT_T base, CLT_T exponent) {
    if (exponent < 0 && CLT_FN(abs)(base) != 1)
        return 0;
    if (exponent < 0)
        exponent &= 1;
    CLT_T result = 1;
    for (; exponent != 0; exponent >>= 1, base = CLT_FN(mul)(base, base))
        result = exponent & 1 ? CLT_FN(mul)(result, base) : result;
    return result;
}

/* Turns the floor of a / b into the truncated quotient. */
CLT_INLINE CLT_T CLT_FN(toward_zero)(CLT_T floored, CLT_T a, CLT_T b) {
    return CLT_FN(add)(floored, (floored < 0) & (CLT_FN(mul)(floored, b) != a));
}

/* Returns a - quotient * b, the remainder that goes with the quotient. */
CLT_INLINE CLT_T CLT_FN(residue)(CLT_T quotient, CLT_T a, CLT_T b) {
    return CLT_FN(sub)(a, CLT_FN(mul)(quotient, b));
}

CLT_INLINE bool CLT_FN(is_zero_divisor)(CLT_T b) {
    return b == 0;
}

/* Neither 0 nor -1 may reach the divide instruction, which traps on x / 0 and on MIN / -1. */
CLT_INLINE CLT_T CLT_FN(floor_divide)(CLT_T a, CLT_T b) {
    const bool is_signed = (CLT_T)-1 < 1;
    const bool negates = is_signed && b == (CLT_T)-1;
    CLT_T divisor = b;
    if (b == 0 || negates)
        divisor = 1;
    const CLT_T quotient = (CLT_T)(a / divisor);
    const CLT_T remainder = (CLT_T)(a - quotient * divisor);
    const bool rounded_up = (remainder != 0) & ((remainder ^ divisor) < 0);
    return negates ? CLT_FN(sub)(0, a) : (CLT_T)(quotient - rounded_up);
}

/* CPUs have no vector integer division, but a correctly rounded quotient of integers that the
 * float type holds exactly never rounds up to the next integer. */
CLT_INLINE CLT_T CLT_FN(floor_divide_fast)(CLT_T a, CLT_T b, CLT_UNUSED bool thorough,
                                           clt_u32 *unsure) {
#if CLT_FOR_CPU && CLT_EXACT_DIVISION && CLT_HAS_FLOAT64
    /* Adding 1.5 * 2^23 lines a small integer up with a float's low bits, and likewise for double.
     * Unlike a conversion, that is harmless after a division by zero. */
    if (sizeof(CLT_T) <= 2)
        return (CLT_T)clt_bits_of_f32(CLT_LIBM_f32(floor)((float)a / (float)b) + 0x1.8p23f);
    const double shifter = 0x1.8p52;
    if (sizeof(CLT_T) == 4)
        return (CLT_T)clt_bits_of_f64(CLT_LIBM_f64(floor)((double)a / (double)b) + shifter);

    const clt_u64 shifter_bits = clt_bits_of_f64(shifter);
    const clt_u64 limit = (clt_u64)1 << 50;
    *unsure |= ((((clt_u64)a + limit) | ((clt_u64)b + limit)) >> 51) != 0;
    const double top = clt_from_bits_f64((clt_u64)a + shifter_bits) - shifter;
    const double bottom = clt_from_bits_f64((clt_u64)b + shifter_bits) - shifter;
    return (CLT_T)(clt_bits_of_f64(CLT_LIBM_f64(floor)(top / bottom) + shifter) - shifter_bits);
#else
    (void)unsure;
    return CLT_FN(floor_divide)(a, b);
#endif
}
