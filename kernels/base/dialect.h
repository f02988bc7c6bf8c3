/* What differs between C and OpenCL C. The other headers here compile as both.
 *
 * An OpenCL program defines these first, all but the last as 0 or 1; the host's values are below.
 *   CLT_HAS_FLOAT64      the device has double
 *   CLT_EXACT_DIVISION   float32 division and sqrt are correctly rounded
 *   CLT_SPOIL_DIVISION   make those two as wrong as OpenCL allows, to imitate a phone
 *   CLT_GUARD_FMA        the device's fma can give zero the wrong sign
 *   CLT_HAS_ATTRIBUTES   the compiler takes GNU C's attributes of functions
 *   CLT_CLANG_ON_CPU     the compiler takes clang's loop pragmas, built-ins and vector types
 *   CLT_FOR_CPU       kernels are loops for a compiler to vectorise; needs CLT_CLANG_ON_CPU
 *   CLT_HAS_INLINE_PTX   the compiler takes NVIDIA's assembly language
 *   CLT_HAS_INTEL_SHUFFLES  the device lists cl_intel_subgroups
 *   CLT_SHUFFLE_WIDTH    the fewest work-items in a sub-group, or 0 if the device has no shuffles
 * With the last six at 0, a program is standard OpenCL C 1.2. */
#ifndef CLT_BASE_DIALECT_H
#define CLT_BASE_DIALECT_H

#define CLT_PASTE_NOW(a, b) a##b
#define CLT_PASTE(a, b) CLT_PASTE_NOW(a, b)

/* CLT_APPLY(macro, CLT_UNPACK (a, b)) is macro(a, b). OpenCL C has no variadic macros. */
#ifndef __OPENCL_C_VERSION__
#define CLT_UNPACK(...) __VA_ARGS__
#define CLT_APPLY(macro, ...) macro(__VA_ARGS__)
#endif

/* A header named *_of.h is a template, which is included once for each dtype. The file that
 * includes it defines its parameters first, and undefines them afterwards. CLT_TAG is a parameter
 * of every template. With the tag f32, CLT_FN(add) is clt_add_f32 and CLT_T is clt_f32. */
#define CLT_FN(name) CLT_PASTE(clt_##name##_, CLT_TAG)
#define CLT_T CLT_PASTE(clt_, CLT_TAG)

#if !defined(__OPENCL_C_VERSION__) || CLT_HAS_ATTRIBUTES
#define CLT_INLINE static inline __attribute__((always_inline))
#define CLT_UNUSED __attribute__((unused))
#define CLT_NOINLINE static __attribute__((noinline, unused))
#else
#define CLT_INLINE static inline
#define CLT_UNUSED
#define CLT_NOINLINE static
#endif

/* For the bulk of a kernel, whose own body PoCL compiles three times over. A GPU pays for calls. */
#if defined(__OPENCL_C_VERSION__) && CLT_FOR_CPU && defined(__AVX512F__)
#define CLT_WORKER CLT_NOINLINE __attribute__((min_vector_width(512)))
#elif defined(__OPENCL_C_VERSION__) && CLT_FOR_CPU
#define CLT_WORKER CLT_NOINLINE
#else
#define CLT_WORKER CLT_INLINE
#endif

#ifdef __OPENCL_C_VERSION__

#pragma OPENCL FP_CONTRACT OFF
#if CLT_HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef uchar clt_u8;
typedef char clt_i8;
typedef ushort clt_u16;
typedef short clt_i16;
typedef uint clt_u32;
typedef int clt_i32;
typedef ulong clt_u64;
typedef long clt_i64;

#define CLT_GLOBAL global
#define CLT_CONSTANT constant
#define CLT_UNROLL _Pragma("unroll") /* which a compiler that does not know it ignores */

#if CLT_CLANG_ON_CPU
#define CLT_VECTORIZE _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
/* For a short or rare loop, which a driver would take long to transform for no gain. */
#define CLT_AS_WRITTEN _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")
/* For a float sum, which Intel's CPU runtime would vectorise by changing its order. */
#define CLT_IN_TURN _Pragma("clang loop vectorize(disable) interleave(disable)")
#else
#define CLT_VECTORIZE
#define CLT_AS_WRITTEN
#define CLT_IN_TURN
#endif
#define CLT_VECTORIZE_BY_4 CLT_VECTORIZE
#define CLT_SCALAR_LOOP CLT_AS_WRITTEN

/* PoCL's scalar floor is twenty instructions, where clang's built-in is one. */
#if CLT_FOR_CPU && (defined(__FMA__) || defined(__aarch64__))
#define CLT_LIBM_f32(name) __builtin_##name##f
#define CLT_LIBM_f64(name) __builtin_##name
#else
#define CLT_LIBM_f32(name) name
#define CLT_LIBM_f64(name) name
#endif

#define clt_bits_of_f32 as_uint
#define clt_from_bits_f32(bits) as_float((uint)(bits))
#define clt_bits_of_f64 as_ulong
#define clt_from_bits_f64(bits) as_double((ulong)(bits))
#define clt_multiply_high mul_hi
#define clt_multiply_high_64 mul_hi

#else

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CLT_HAS_FLOAT64 1
#define CLT_FOR_CPU 1
#define CLT_GUARD_FMA 0
#ifndef CLT_EXACT_DIVISION
#define CLT_EXACT_DIVISION 1
#define CLT_SPOIL_DIVISION 0
#endif

typedef uint8_t clt_u8;
typedef int8_t clt_i8;
typedef uint16_t clt_u16;
typedef int16_t clt_i16;
typedef uint32_t clt_u32;
typedef int32_t clt_i32;
typedef uint64_t clt_u64;
typedef int64_t clt_i64;

#define CLT_GLOBAL
#define CLT_AS_WRITTEN
#define CLT_IN_TURN
#define CLT_SCALAR_LOOP _Pragma("GCC unroll 4")
#define CLT_CONSTANT static const
#define CLT_LIBM_f32(name) name##f
#define CLT_LIBM_f64(name) name
#define CLT_UNROLL _Pragma("GCC unroll 32")
#ifdef __clang__
#define CLT_VECTORIZE _Pragma("clang loop vectorize(assume_safety)")
#define CLT_VECTORIZE_BY_4 CLT_VECTORIZE
#else
#define CLT_VECTORIZE _Pragma("GCC ivdep")
/* For every other float of a wider vector, gcc uses shuffles that are three times as slow. */
#define CLT_VECTORIZE_BY_4 _Pragma("omp simd simdlen(4)")
#endif

#define CLT_REINTERPRET(from, to, value) \
    ((union {                            \
         from source;                    \
         to result;                      \
     }){.source = (value)}               \
         .result)
#define clt_bits_of_f32(value) CLT_REINTERPRET(float, clt_u32, value)
#define clt_from_bits_f32(value) CLT_REINTERPRET(clt_u32, float, value)
#define clt_bits_of_f64(value) CLT_REINTERPRET(double, clt_u64, value)
#define clt_from_bits_f64(value) CLT_REINTERPRET(clt_u64, double, value)

CLT_INLINE clt_u32 clt_multiply_high(clt_u32 a, clt_u32 b) {
    return (clt_u32)(((clt_u64)a * b) >> 32);
}

CLT_INLINE clt_u64 clt_multiply_high_64(clt_u64 a, clt_u64 b) {
    return (clt_u64)(((unsigned __int128)a * b) >> 64);
}

#endif

/* Whether a vector is a whole cache line. OpenCL's CPU drivers keep to narrower ones. */
#if defined(__AVX512F__) && !defined(__OPENCL_C_VERSION__)
#define CLT_LINE_VECTORS 1
#else
#define CLT_LINE_VECTORS 0
#endif

/* A small integer as a CLT_T whose value gcc cannot see. It turns a clamp to a known bound into
 * several comparisons and blends, and to an unknown one into a single instruction. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__OPENCL_C_VERSION__)
static __attribute__((const, noipa, unused)) float clt_opaque(float number) {
    return number;
}
#define CLT_OPAQUE(number) ((CLT_T)clt_opaque((float)(number)))
#else
#define CLT_OPAQUE(number) (number)
#endif

/* CLT_LIBM(floor) is the C library's floor for the template's type. */
#define CLT_LIBM CLT_PASTE(CLT_LIBM_, CLT_TAG)

CLT_INLINE float clt_fma_f32(float a, float b, float c) {
#if CLT_GUARD_FMA
    if (a == 0 || b == 0) /* the product is exact, so it needs no fusing */
        return a * b + c;
#endif
    return CLT_LIBM_f32(fma)(a, b, c);
}

#if CLT_HAS_FLOAT64
CLT_INLINE double clt_fma_f64(double a, double b, double c) {
    return CLT_LIBM_f64(fma)(a, b, c);
}
#endif

CLT_INLINE clt_i64 clt_smaller(clt_i64 a, clt_i64 b) {
    return a < b ? a : b;
}

CLT_INLINE clt_i64 clt_larger(clt_i64 a, clt_i64 b) {
    return a > b ? a : b;
}

/* For a >= 0 and b > 0. */
CLT_INLINE clt_i64 clt_divide_up(clt_i64 a, clt_i64 b) {
    return (clt_i64)(((clt_u64)a + (clt_u64)b - 1) / (clt_u64)b);
}

CLT_INLINE clt_i64 clt_round_up(clt_i64 a, clt_i64 multiple) {
    return clt_divide_up(a, multiple) * multiple;
}

#endif
