/* A vectorised loop for every step and type, for one instruction set. A loop's result may be one
 * of its arguments, element for element, unless the step is REPAIRED. */
#include "kernels/maths/maths.h"
#include "program/host/half_steps.h"
#include "program/host/loops.h"

/* A REPAIRED step computes a whole block again if its fast formula is unsure of any element. Blocks
 * are short, so that one such element slows down few others. */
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

#define FAST_PASS(name, signature, tag, thorough) \
    CLT_VECTORIZE                                 \
    for (size_t i = first; i < end; i++)          \
        ((clt_##tag *)result)[i] =                \
            clt_##name##_fast_##tag(ELEMENTS(signature, tag), thorough, &any_unsure);

/* Each block gets the fast formula, then its thorough variant, then the exact scalar function,
 * stopping once every element is sure. Integer steps skip the second, which would make them no
 * surer. */
#define REPAIRED_LOOP(name, signature, tag)                                             \
    LOOP_HEAD(name##_##tag)                                                             \
    for (size_t first = 0; first < count; first += REPAIR_BLOCK) {                      \
        const size_t end = count - first < REPAIR_BLOCK ? count : first + REPAIR_BLOCK; \
        clt_u32 any_unsure = 0;                                                         \
        FAST_PASS(name, signature, tag, false)                                          \
        if (any_unsure && CLT_TAG_##tag >= CLT_TAG_f16) {                               \
            any_unsure = 0;                                                             \
            FAST_PASS(name, signature, tag, true)                                       \
        }                                                                               \
        for (size_t i = first; any_unsure && i < end; i++)                              \
            ((clt_##tag *)result)[i] = clt_##name##_##tag(ELEMENTS(signature, tag));    \
    }                                                                                   \
    return false;                                                                       \
    }

#define LOOP_OF_KIND(kind, name, signature, tag) kind##_LOOP(name, signature, tag)
#define TYPED_LOOP(tag, op) CLT_APPLY(LOOP_OF_KIND, CLT_UNPACK op, tag)
#define OP_LOOPS(code, name, signature, domain, kind, cost) \
    CLT_DOMAIN_##domain(TYPED_LOOP, (kind, name, signature))
CLT_STEP_OPS(OP_LOOPS)

#define TYPED_ENTRY(tag, name) [CLT_TAG_##tag] = name##_##tag,
#define OP_ROW(code, name, signature, domain, kind, cost) \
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

clt_step_loop *CLT_FOR_ISA(clt_loop_for)(clt_step step) {
    clt_step_loop *const loop = clt_is_half(step.dtype) || clt_is_half(step.arg_dtype)
                                    ? CLT_FOR_ISA(clt_half_loop_for)(step)
                                    : NULL;
    if (loop)
        return loop;
    return step.code == CLT_STEP_CAST ? cast_loops[step.arg_dtype][step.dtype]
                                      : op_loops[step.code][step.arg_dtype];
}
