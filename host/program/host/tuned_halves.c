/* Loops that take and give 16-bit floats, for one instruction set: casts, and the merged steps of
 * half_steps.h. Each works on a group of elements in registers. */
#include "kernels/maths/maths.h"
#include "program/host/half_steps.h"
#include "program/host/loops.h"

#include <string.h>

#ifdef __F16C__
#include <immintrin.h>
#endif

/* A group is two vectors. A wider load of what narrower stores have just written would stall. */
#ifdef __AVX512F__
#define VECTOR 16
#define WIDEN_F16(to, from) _mm512_storeu_ps(to, _mm512_cvtph_ps(_mm256_loadu_si256(from)))
#define NARROW_F16(to, from) \
    _mm256_storeu_si256(to, _mm512_cvtps_ph(_mm512_loadu_ps(from), _MM_FROUND_TO_NEAREST_INT))
#else
#define VECTOR 8
#define WIDEN_F16(to, from) _mm256_storeu_ps(to, _mm256_cvtph_ps(_mm_loadu_si128(from)))
#define NARROW_F16(to, from) \
    _mm_storeu_si128(to, _mm256_cvtps_ph(_mm256_loadu_ps(from), _MM_FROUND_TO_NEAREST_INT))
#endif
enum { GROUP = 2 * VECTOR };

#define AS_VECTORS _Pragma("omp simd")

/* Compilers do not find F16C's two instructions themselves. */
CLT_INLINE void widen_f16(float *to, const clt_u16 *from) {
#ifdef __F16C__
    for (int i = 0; i < GROUP; i += VECTOR)
        WIDEN_F16(to + i, (const void *)(from + i));
#else
    for (int i = 0; i < GROUP; i++)
        to[i] = clt_widen_f16(from[i]);
#endif
}

CLT_INLINE void narrow_f16(clt_u16 *to, const float *from) {
#ifdef __F16C__
    for (int i = 0; i < GROUP; i += VECTOR)
        NARROW_F16((void *)(to + i), from + i);
#else
    for (int i = 0; i < GROUP; i++)
        to[i] = clt_f16_from_f32(from[i]);
#endif
}

/* These two keep the even elements apart from the odd ones, which needs no shuffles. */
typedef clt_u32 __attribute__((aligned(2))) bf16_pair;

CLT_INLINE void widen_bf16(float *to, const clt_u16 *from) {
    AS_VECTORS
    for (int i = 0; i < VECTOR; i++) {
        to[i] = clt_from_bits_f32(((const bf16_pair *)from)[i] << 16);
        to[VECTOR + i] = clt_from_bits_f32(((const bf16_pair *)from)[i] & 0xffff0000U);
    }
}

CLT_INLINE void narrow_bf16(clt_u16 *to, const float *from) {
    AS_VECTORS
    for (int i = 0; i < VECTOR; i++)
        ((bf16_pair *)to)[i] = (clt_rounded_to_bf16(from[i]) >> 16) |
                               (clt_rounded_to_bf16(from[VECTOR + i]) & 0xffff0000U);
}

/* Runs the loop again on the elements after the last whole group, padded to one. */
static bool finish(clt_step_loop *loop, void *result, size_t result_size, const void *const *args,
                   size_t arg_size, int arity, size_t count) {
    const size_t left = count % GROUP;
    if (left == 0)
        return false;
    float padded[1 + CLT_MAX_ARITY][GROUP] = {0};
    for (int i = 0; i < arity; i++)
        memcpy(padded[1 + i], (const char *)args[i] + (count - left) * arg_size, left * arg_size);
    loop(padded[0], (const void *[]){padded[1], padded[2], padded[3]}, GROUP);
    memcpy((char *)result + (count - left) * result_size, padded[0], left * result_size);
    return false;
}

#define WIDE(index, unused) wide[index][i]
#define HALF_LOOP(code, name, signature, half)                                       \
    static bool name##_##half(void *result, const void *const *args, size_t count) { \
        const clt_u16 *const arg[] = {args[0], args[1]};                             \
        const int arity = CLT_ARITY(signature);                                      \
        for (size_t first = 0; first + GROUP <= count; first += GROUP) {             \
            float wide[2][GROUP];                                                    \
            for (int i = 0; i < arity; i++)                                          \
                widen_##half(wide[i], arg[i] + first);                               \
            AS_VECTORS for (int i = 0; i < GROUP; i++) wide[0][i] =                  \
                clt_##name##_f32(CLT_ARGS_##signature(WIDE, ));                      \
            narrow_##half((clt_u16 *)result + first, wide[0]);                       \
        }                                                                            \
        return finish(name##_##half, result, 2, args, 2, arity, count);              \
    }
#define HALF_LOOPS(code, name, signature) \
    HALF_LOOP(code, name, signature, f16) HALF_LOOP(code, name, signature, bf16)
CLT_HALF_STEPS(HALF_LOOPS)

static bool f16_to_f32(void *result, const void *const *args, size_t count) {
    const clt_u16 *from = args[0];
    for (size_t first = 0; first + GROUP <= count; first += GROUP)
        widen_f16((float *)result + first, from + first);
    return finish(f16_to_f32, result, 4, args, 2, 1, count);
}

static bool f32_to_f16(void *result, const void *const *args, size_t count) {
    const float *from = args[0];
    for (size_t first = 0; first + GROUP <= count; first += GROUP)
        narrow_f16((clt_u16 *)result + first, from + first);
    return finish(f32_to_f16, result, 2, args, 4, 1, count);
}

#define HALF_ROW(code, name, signature) [CLT_STEP_##code] = {name##_f16, name##_bf16},
static clt_step_loop *const loops[CLT_STEP_CODE_COUNT][2] = {CLT_HALF_STEPS(HALF_ROW)};

clt_step_loop *CLT_FOR_ISA(clt_half_loop_for)(clt_step step) {
    if (step.code != CLT_STEP_CAST)
        return loops[step.code][step.dtype == CLT_BFLOAT16];
    if (step.arg_dtype == CLT_FLOAT16 && step.dtype == CLT_FLOAT32)
        return f16_to_f32;
    return step.arg_dtype == CLT_FLOAT32 && step.dtype == CLT_FLOAT16 ? f32_to_f16 : NULL;
}
