/* Template: casts from one float type. Each guards its conversion, because C and OpenCL leave a
 * value out of range undefined. */

CLT_INLINE clt_i32 CLT_FN(i32_from)(CLT_T x) {
    const clt_i32 in_range = (clt_i32)(CLT_LIBM(fabs)(x) < 0x1p31f ? x : 0);
    return x >= 0x1p31f ? 0x7fffffff : x <= -0x1p31f ? -0x7fffffff - 1 : in_range;
}

CLT_INLINE clt_i64 CLT_FN(i64_from)(CLT_T x) {
    const clt_i64 largest = 0x7fffffffffffffffL;
    const clt_i64 in_range = (clt_i64)(CLT_LIBM(fabs)(x) < 0x1p63f ? x : 0);
    return x >= 0x1p63f ? largest : x <= -0x1p63f ? -largest - 1 : in_range;
}

/* The low 16 bits of the cast to int64, without a 64-bit conversion, which AVX2 lacks. */
CLT_INLINE clt_u16 CLT_FN(u16_from)(CLT_T x) {
    const CLT_T low = x - CLT_LIBM(trunc)(x * 0x1p-16f) * 0x1p16f;
    const clt_i32 in_range = (clt_i32)(CLT_LIBM(fabs)(x) < 0x1p63f ? low : 0);
    return (clt_u16)(x >= 0x1p63f ? -1 : in_range);
}

CLT_INLINE clt_i16 CLT_FN(i16_from)(CLT_T x) {
    return (clt_i16)CLT_FN(u16_from)(x);
}

CLT_INLINE clt_u8 CLT_FN(u8_from)(CLT_T x) {
    return (clt_u8)CLT_FN(u16_from)(x);
}

CLT_INLINE clt_i8 CLT_FN(i8_from)(CLT_T x) {
    return (clt_i8)CLT_FN(u16_from)(x);
}

CLT_INLINE clt_u32 CLT_FN(u32_from)(CLT_T x) {
    return (clt_u32)CLT_FN(i64_from)(x);
}

/* Saturates above, and wraps a negative value as int64 does. */
CLT_INLINE clt_u64 CLT_FN(u64_from)(CLT_T x) {
    if (x >= 0x1p63f)
        return x >= 0x1p64f ? ~(clt_u64)0 : (clt_u64)x;
    return (clt_u64)CLT_FN(i64_from)(x);
}

CLT_INLINE clt_b8 CLT_FN(b8_from)(CLT_T x) {
    return x != 0;
}

CLT_INLINE clt_f32 CLT_FN(f32_from)(CLT_T x) {
    return (clt_f32)x;
}

#if CLT_HAS_FLOAT64
CLT_INLINE clt_f64 CLT_FN(f64_from)(CLT_T x) {
    return (clt_f64)x;
}
#endif
