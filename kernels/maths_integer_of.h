/* Template: the maths of one integer type. Arithmetic wraps, so it is done in CLT_UNSIGNED. */

CLT_INLINE CLT_T CLT_FN(add)(CLT_T a, CLT_T b) {
    return (CLT_T)((CLT_UNSIGNED)a + (CLT_UNSIGNED)b);
}

CLT_INLINE CLT_T CLT_FN(sub)(CLT_T a, CLT_T b) {
    return (CLT_T)((CLT_UNSIGNED)a - (CLT_UNSIGNED)b);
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

CLT_INLINE bool CLT_FN(is_zero_divisor)(CLT_T b) {
    return b == 0;
}

/* Neither 0 nor -1 may reach the divide instruction, which traps on x / 0 and on MIN / -1. */
CLT_INLINE CLT_T CLT_FN(floor_divide)(CLT_T a, CLT_T b) {
    const bool is_signed = (CLT_T)-1 < 1;
    const bool negates = is_signed && b == (CLT_T)-1;
    const CLT_T divisor = b == 0 || negates ? (CLT_T)1 : b;
    const CLT_T quotient = (CLT_T)(a / divisor);
    const CLT_T remainder = (CLT_T)(a - quotient * divisor);
    const bool rounded_up = remainder != 0 && (remainder > 0) != (divisor > 0);
    return negates ? CLT_FN(sub)(0, a) : (CLT_T)(quotient - rounded_up);
}

/* CPUs have no vector integer division, but a correctly rounded quotient of integers that the
 * float type holds exactly never rounds up to the next integer. */
CLT_INLINE CLT_T CLT_FN(floor_divide_fast)(CLT_T a, CLT_T b, clt_u32 *unsure) {
#if CLT_CPU_SHAPED && CLT_EXACT_DIVISION && CLT_HAS_FLOAT64
    const CLT_T divisor = b == 0 ? (CLT_T)1 : b;
    if (sizeof(CLT_T) <= 2)
        return (CLT_T)(clt_i32)CLT_LIBM_f32(floor)((float)a / (float)divisor);

    /* Adding 1.5 * 2^52 lines an integer below 2^51 up with a double's low bits. */
    const double shifter = 0x1.8p52;
    if (sizeof(CLT_T) == 4)
        return (CLT_T)clt_bits_of_f64(CLT_LIBM_f64(floor)((double)a / (double)divisor) + shifter);

    const clt_u64 shifter_bits = clt_bits_of_f64(shifter);
    const clt_u64 limit = (clt_u64)1 << 50;
    *unsure |= ((((clt_u64)a + limit) | ((clt_u64)b + limit)) >> 51) != 0;
    const double top = clt_from_bits_f64((clt_u64)a + shifter_bits) - shifter;
    const double bottom = clt_from_bits_f64((clt_u64)divisor + shifter_bits) - shifter;
    return (CLT_T)(clt_bits_of_f64(CLT_LIBM_f64(floor)(top / bottom) + shifter) - shifter_bits);
#else
    (void)unsure;
    return CLT_FN(floor_divide)(a, b);
#endif
}

#undef CLT_TAG
#undef CLT_UNSIGNED
