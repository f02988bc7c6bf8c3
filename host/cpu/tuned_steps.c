/* A vectorised loop for every step and type, for one instruction set. A loop's result may be one
 * of its arguments, element for element, unless the step is REPAIRED. */
#include "cpu/loops.h"
#include "kernels/maths.h"

#ifdef __F16C__
#include <immintrin.h>
#endif

/* An element that the fast formula is unsure of slows down only this many. */
enum { REPAIR_BLOCK = 128 };

#define ELEMENT(index, tag) ((const clt_##tag *)arg[index])[i]
#define ELEMENTS(signature, tag) CLT_ARGS_##signature(ELEMENT, tag)

/* The local copy of args tells the compiler that no store changes the pointers. */
#define LOOP_HEAD(function)                                                     \
    static bool function(void *result, const void *const *args, size_t count) { \
        const void *const arg[CLT_MAX_ARITY] = {args[0], args[1], args[2]};

#define MAP_LOOP(function, tag, expression)               \
    LOOP_HEAD(function)                                   \
    CLT_VECTORIZE                                         \
    for (size_t i = 0; i < count; i++)                    \
        ((CLT_PASTE(clt_, tag) *)result)[i] = expression; \
    return false;                                         \
    }

#define PLAIN_LOOP(name, signature, tag)                \
    MAP_LOOP(name##_##tag, CLT_RESULT_##signature(tag), \
             clt_##name##_##tag(ELEMENTS(signature, tag)))

#define CHECK_LOOP(name, signature, tag)                                              \
    LOOP_HEAD(name##_##tag)                                                           \
    (void)result;                                                                     \
    clt_##tag failed = 0;                                                             \
    for (size_t i = 0; i < count; i++)                                                \
        failed |= clt_##name##_##tag(ELEMENTS(signature, tag)) ? (clt_##tag) - 1 : 0; \
    return failed != 0;                                                               \
    }

#define REPAIRED_LOOP(name, signature, tag)                                              \
    LOOP_HEAD(name##_##tag)                                                              \
    for (size_t first = 0; first < count; first += REPAIR_BLOCK) {                       \
        const size_t end = count - first < REPAIR_BLOCK ? count : first + REPAIR_BLOCK;  \
        clt_u32 any_unsure = 0;                                                          \
        CLT_VECTORIZE                                                                    \
        for (size_t i = first; i < end; i++)                                             \
            ((clt_##tag *)result)[i] =                                                   \
                clt_##name##_fast_##tag(ELEMENTS(signature, tag), &any_unsure);          \
        for (size_t i = first; any_unsure && i < end; i++) {                             \
            clt_u32 unsure = 0;                                                          \
            (void)clt_##name##_fast_##tag(ELEMENTS(signature, tag), &unsure);            \
            if (unsure)                                                                  \
                ((clt_##tag *)result)[i] = clt_##name##_##tag(ELEMENTS(signature, tag)); \
        }                                                                                \
    }                                                                                    \
    return false;                                                                        \
    }

#define LOOP_OF_FORM(form, name, signature, tag) form##_LOOP(name, signature, tag)
#define TYPED_LOOP(tag, op) CLT_APPLY(LOOP_OF_FORM, CLT_UNPACK op, tag)
#define OP_LOOPS(code, name, signature, domain, form, cost) \
    CLT_DOMAIN_##domain(TYPED_LOOP, (form, name, signature))
CLT_STEP_OPS(OP_LOOPS)

#define TYPED_ENTRY(tag, name) [CLT_TAG_##tag] = name##_##tag,
#define OP_ROW(code, name, signature, domain, form, cost) \
    [CLT_STEP_##code] = {CLT_DOMAIN_##domain(TYPED_ENTRY, name)},
static clt_step_loop *const op_loops[CLT_STEP_CODE_COUNT][CLT_DTYPE_COUNT] = {CLT_STEP_OPS(OP_ROW)};

/* A macro cannot expand inside itself, so pairs of dtypes need this second list. */
/* clang-format off */
#define CAST_TARGETS(X, from, kind)                                                                \
    X(b8, from, kind) X(u8, from, kind) X(i8, from, kind) X(i16, from, kind) X(i32, from, kind)    \
    X(i64, from, kind) X(u16, from, kind) X(u32, from, kind) X(u64, from, kind)                    \
    X(f16, from, kind) X(bf16, from, kind) X(f32, from, kind) X(f64, from, kind)
/* clang-format on */

#define CAST_LOOP(to, from, kind) \
    MAP_LOOP(from##_to_##to, to, clt_##to##_from_##kind(clt_widen_##from(ELEMENT(0, from))))
#define CAST_LOOPS(from, kind, wide) CAST_TARGETS(CAST_LOOP, from, kind)
CLT_DTYPES(CAST_LOOPS)

#define CAST_ENTRY(to, from, kind) [CLT_TAG_##to] = from##_to_##to,
#define CAST_ROW(from, kind, wide) [CLT_TAG_##from] = {CAST_TARGETS(CAST_ENTRY, from, kind)},
static clt_step_loop *const cast_loops[CLT_DTYPE_COUNT][CLT_DTYPE_COUNT] = {CLT_DTYPES(CAST_ROW)};

#ifdef __F16C__
/* Compilers do not find these two instructions themselves. */
static bool widen_halves(void *result, const void *const *args, size_t count) {
    const clt_f16 *halves = args[0];
    float *floats = result;
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm256_storeu_ps(floats + i, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(halves + i))));
    for (; i < count; i++)
        floats[i] = _cvtsh_ss(halves[i]);
    return false;
}

static bool narrow_to_halves(void *result, const void *const *args, size_t count) {
    const float *floats = args[0];
    clt_f16 *halves = result;
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm_storeu_si128((void *)(halves + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(floats + i), _MM_FROUND_TO_NEAREST_INT));
    for (; i < count; i++)
        halves[i] = _cvtss_sh(floats[i], _MM_FROUND_TO_NEAREST_INT);
    return false;
}
#endif

clt_step_loop *CLT_FOR_ISA(clt_loop_for)(clt_step step) {
    if (step.code != CLT_STEP_CAST)
        return op_loops[step.code][step.arg_dtype];
#ifdef __F16C__
    if (step.arg_dtype == CLT_FLOAT16 && step.dtype == CLT_FLOAT32)
        return widen_halves;
    if (step.arg_dtype == CLT_FLOAT32 && step.dtype == CLT_FLOAT16)
        return narrow_to_halves;
#endif
    return cast_loops[step.arg_dtype][step.dtype];
}
