/* Casts. From dtype A of kind K to dtype B is clt_B_from_K(clt_widen_A(x)). */
#ifndef CLT_MATHS_CASTS_H
#define CLT_MATHS_CASTS_H

#include "kernels/base/dtypes.h"

#if defined(__OPENCL_C_VERSION__) && !CLT_FOR_CPU

CLT_INLINE float clt_widen_f16(clt_f16 x) {
    return vload_half(0, (const half *)&x);
}

CLT_INLINE clt_f16 clt_f16_from_f32(float x) {
    clt_f16 result;
    vstore_half_rte(x, 0, (half *)&result);
    return result;
}

#elif defined(__OPENCL_C_VERSION__) && defined(__F16C__)

/* Unlike vload_half, clang's built-ins vectorise. The mask clears only zeros, but stops clang from
 * turning a comparison of such floats into one of halves, which is fifty times slower. */
CLT_INLINE float clt_widen_f16(clt_f16 x) {
    return as_float(as_uint(__builtin_load_halff((const half *)&x)) & 0xffffe000U);
}

/* Copying bit 1 to bit 0 changes no rounding, but likewise keeps changes of sign in float. */
CLT_INLINE clt_f16 clt_f16_from_f32(float x) {
    clt_f16 result;
    __builtin_store_halff(as_float(as_uint(x) | (as_uint(x) >> 1 & 1)), (half *)&result);
    return result;
}

#else

CLT_INLINE float clt_widen_f16(clt_f16 x) {
    const clt_u32 magnitude = x & 0x7fffU;
    const clt_u32 rebiased = (magnitude << 13) + (magnitude >= 0x7c00U ? 224U << 23 : 112U << 23);
    const clt_u32 denormal = clt_bits_of_f32((float)(clt_i32)magnitude * 0x1p-24f);
    return clt_from_bits_f32((magnitude < 0x400U ? denormal : rebiased) | ((x & 0x8000U) << 16));
}

CLT_INLINE clt_f16 clt_f16_from_f32(float x) {
    const clt_u32 bits = clt_bits_of_f32(x);
    const clt_u32 magnitude = bits & 0x7fffffffU;
    const clt_u32 normal = (magnitude - (112U << 23) + 0xfffU + ((magnitude >> 13) & 1U)) >> 13;
    /* A float near 0.5 has steps of 2^-24, a denormal half's, so the sum does the rounding. */
    const clt_u32 denormal = clt_bits_of_f32(clt_from_bits_f32(magnitude) + 0.5f) - 0x3f000000U;
    const clt_u32 finite = magnitude < 113U << 23 ? denormal : normal;
    const clt_u32 special = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
    return (clt_f16)((magnitude >= 143U << 23 ? special : finite) | ((bits >> 16) & 0x8000U));
}

#endif

CLT_INLINE float clt_widen_bf16(clt_bf16 x) {
    return clt_from_bits_f32((clt_u32)x << 16);
}

/* Rounds to the nearest bfloat16, with ties to even, and leaves that in the high 16 bits. */
CLT_INLINE clt_u32 clt_rounded_to_bf16(float x) {
    const clt_u32 bits = clt_bits_of_f32(x);
    return x != x ? 0x7fc00000U : bits + 0x7fffU + ((bits >> 16) & 1U);
}

CLT_INLINE clt_bf16 clt_bf16_from_f32(float x) {
    return (clt_bf16)(clt_rounded_to_bf16(x) >> 16);
}

#define clt_widen_b8(x) ((clt_u8)((x) != 0))
#define clt_widen_u8(x) (x)
#define clt_widen_i8(x) (x)
#define clt_widen_i16(x) (x)
#define clt_widen_i32(x) (x)
#define clt_widen_i64(x) (x)
#define clt_widen_u16(x) (x)
#define clt_widen_u32(x) (x)
#define clt_widen_u64(x) (x)
#define clt_widen_f32(x) (x)
#define clt_widen_f64(x) (x)

/* These are macros, so that the source keeps its own width and signedness. */
#define clt_b8_from_integer(x) ((clt_b8)((x) != 0))
#define clt_u8_from_integer(x) ((clt_u8)(x))
#define clt_i8_from_integer(x) ((clt_i8)(x))
#define clt_i16_from_integer(x) ((clt_i16)(x))
#define clt_i32_from_integer(x) ((clt_i32)(x))
#define clt_i64_from_integer(x) ((clt_i64)(x))
#define clt_u16_from_integer(x) ((clt_u16)(x))
#define clt_u32_from_integer(x) ((clt_u32)(x))
#define clt_u64_from_integer(x) ((clt_u64)(x))
#define clt_f64_from_integer(x) ((clt_f64)(x))
#if CLT_FOR_CPU
#define clt_f32_from_integer(x) ((clt_f32)(x))
#else
/* Mesa 25.0 crashes on a clamp of a float that was converted from a uint8. So a byte is added to
 * the bits of a float whose last bit is worth 1. */
#define clt_f32_from_integer(x) \
    (sizeof(x) == 1 ? as_float(as_int(0x1.8p23f) + (int)(x)) - 0x1.8p23f : (clt_f32)(x))
#endif

/* PyTorch reaches the 16-bit floats through float32, and so rounds twice. */
#define clt_f16_from_integer(x) clt_f16_from_f32(clt_f32_from_integer(x))
#define clt_bf16_from_integer(x) clt_bf16_from_f32(clt_f32_from_integer(x))
#define clt_f16_from_f64(x) clt_f16_from_f32((float)(x))
#define clt_bf16_from_f64(x) clt_bf16_from_f32((float)(x))

#define CLT_TAG f32
#include "kernels/maths/casts_of.h"
#undef CLT_TAG

#if CLT_HAS_FLOAT64
#define CLT_TAG f64
#include "kernels/maths/casts_of.h"
#undef CLT_TAG
#endif

#endif
