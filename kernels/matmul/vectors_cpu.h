/* A CPU's vector registers, for code that must decide for itself what stays in them.
 *
 * In a template, CLT_VECTOR is a vector of CLT_VECTOR_LANES of the wide type, and
 * CLT_FN(load_vector) and CLT_FN(store_vector) move one from and to elements of the template's own
 * type, at any address. */
#ifndef CLT_MATMUL_VECTORS_CPU_H
#define CLT_MATMUL_VECTORS_CPU_H

#include "kernels/base/prefetch.h"
#include "kernels/maths/wide.h"

#define CLT_VECTOR CLT_WIDE_FN(vector)
#define CLT_VECTOR_LANES ((int)(CLT_VECTOR_BYTES / sizeof(CLT_WIDE)))
/* A vector of signed integers as wide as the lanes, and one of them. */
#define CLT_MASK CLT_WIDE_FN(mask)
#define CLT_MASK_LANE CLT_WIDE_FN(mask_lane)

/* For a function with vectors in it that is too long to inline. */
#ifdef __OPENCL_C_VERSION__
#define CLT_CALLED CLT_WORKER
#else
#define CLT_CALLED CLT_NOINLINE
#endif

/* Hides how an address was made. In an unrolled loop, compilers would otherwise keep the address of
 * each step for the next turn of the loop around it, and run out of registers. */
#define CLT_HIDE(address) __asm__("" : "+r"(address))

/* An unrolled loop from 0 up to `count`, which is `most` at most. Clang unrolls a loop before it
 * inlines the function, so an array stays in registers only if the loop's own bound is a constant.
 */
#define EACH_BELOW(i, count, most)       \
    CLT_UNROLL                           \
    for (clt_i64 i = 0; i < (most); i++) \
        if (i < (count))

/* Initialises a vector or a mask. */
#ifdef __OPENCL_C_VERSION__
#define CLT_ZERO_LANES 0
#else
#define CLT_ZERO_LANES \
    { 0 }
#endif

/* A list of X(lane), for each lane of a vector. */
#define CLT_LIST_OF_2(X) X(0), X(1)
#define CLT_LIST_OF_4(X) CLT_LIST_OF_2(X), X(2), X(3)
#define CLT_LIST_OF_8(X) CLT_LIST_OF_4(X), X(4), X(5), X(6), X(7)
#define CLT_LIST_OF_16(X) CLT_LIST_OF_8(X), X(8), X(9), X(10), X(11), X(12), X(13), X(14), X(15)

#if defined(__AVX512F__)
#define CLT_VECTOR_BYTES 64
#define CLT_LANES_OF_f32 16
#define CLT_LANES_OF_f64 8
#elif defined(__AVX__)
#define CLT_VECTOR_BYTES 32
#define CLT_LANES_OF_f32 8
#define CLT_LANES_OF_f64 4
#else
#define CLT_VECTOR_BYTES 16
#define CLT_LANES_OF_f32 4
#define CLT_LANES_OF_f64 2
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
#define CLT_VECTOR_REGISTERS 32
#else
#define CLT_VECTOR_REGISTERS 16
#endif

/* The processor's own fma of whole vectors, if it has one. */
#if defined(__OPENCL_C_VERSION__)
#define CLT_VECTOR_FMA_f32 fma
#define CLT_VECTOR_FMA_f64 fma
#elif defined(__AVX512F__)
#include <immintrin.h>
#define CLT_VECTOR_FMA_f32 _mm512_fmadd_ps
#define CLT_VECTOR_FMA_f64 _mm512_fmadd_pd
#elif defined(__AVX__) && defined(__FMA__)
#include <immintrin.h>
#define CLT_VECTOR_FMA_f32 _mm256_fmadd_ps
#define CLT_VECTOR_FMA_f64 _mm256_fmadd_pd
#elif defined(__aarch64__)
#include <arm_neon.h>
#define CLT_VECTOR_FMA_f32(a, b, c) vfmaq_f32(c, a, b)
#define CLT_VECTOR_FMA_f64(a, b, c) vfmaq_f64(c, a, b)
#endif

/* Any address will do. The line is wanted soon, or only after the first-level cache has turned
 * over.
 */
/* NOLINTBEGIN(performance-no-int-to-ptr) */
CLT_INLINE void clt_prefetch_soon(size_t address) {
    __builtin_prefetch((const void *)address, 0, 3);
}

CLT_INLINE void clt_prefetch_for_later(size_t address) {
    __builtin_prefetch((const void *)address, 0, 2);
}
/* NOLINTEND(performance-no-int-to-ptr) */

typedef clt_i32 clt_mask_lane_f32;
typedef clt_i64 clt_mask_lane_f64;

#define CLT_TAG f32
#include "kernels/matmul/vectors_cpu_of.h"
#undef CLT_TAG

#if CLT_HAS_FLOAT64
#define CLT_TAG f64
#include "kernels/matmul/vectors_cpu_of.h"
#undef CLT_TAG
#endif

/* The 16-bit floats, a lane at a time, in loops that compilers turn into a few instructions. */
#define CLT_DEFINE_NARROW_VECTORS(tag)                                                       \
    CLT_INLINE clt_vector_f32 clt_load_vector_##tag(CLT_GLOBAL const clt_##tag *from) {      \
        float lanes[CLT_LANES_OF_f32];                                                       \
        CLT_LOOP_OVER_LANES                                                                  \
        for (int lane = 0; lane < CLT_LANES_OF_f32; lane++)                                  \
            lanes[lane] = clt_widen_##tag(from[lane]);                                       \
        return *(const clt_unaligned_vector_f32 *)lanes;                                     \
    }                                                                                        \
    CLT_INLINE void clt_store_vector_##tag(CLT_GLOBAL clt_##tag *to, clt_vector_f32 value) { \
        float lanes[CLT_LANES_OF_f32];                                                       \
        *(clt_unaligned_vector_f32 *)lanes = value;                                          \
        CLT_LOOP_OVER_LANES                                                                  \
        for (int lane = 0; lane < CLT_LANES_OF_f32; lane++)                                  \
            to[lane] = clt_##tag##_from_f32(lanes[lane]);                                    \
    }

#if defined(__OPENCL_C_VERSION__) || defined(__clang__)
#define CLT_LOOP_OVER_LANES CLT_UNROLL
#else
#define CLT_LOOP_OVER_LANES _Pragma("omp simd")
#endif

CLT_DEFINE_NARROW_VECTORS(bf16)

#if defined(__OPENCL_C_VERSION__) || !defined(__F16C__)
CLT_DEFINE_NARROW_VECTORS(f16)
#elif defined(__AVX512F__)
CLT_INLINE clt_vector_f32 clt_load_vector_f16(const clt_f16 *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)from));
}

CLT_INLINE void clt_store_vector_f16(clt_f16 *to, clt_vector_f32 value) {
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}
#else
CLT_INLINE clt_vector_f32 clt_load_vector_f16(const clt_f16 *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from));
}

CLT_INLINE void clt_store_vector_f16(clt_f16 *to, clt_vector_f32 value) {
    _mm_storeu_si128((__m128i *)to, _mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}
#endif

#endif
