/* The steps that programs are made of. Each op's maths is in maths.h. */
#ifndef CLT_ELEMENTWISE_STEPS_H
#define CLT_ELEMENTWISE_STEPS_H

#include "kernels/base/dtypes.h"

/* X(CODE, name, SIGNATURE, DOMAIN, KIND, cost). DOMAIN lists the types it computes in (dtypes.h).
 * SIGNATURE spells its result and its arguments, with T for that type and B for bool. cost is its
 * time beside an addition's. KIND says which functions it has for each type:
 *   PLAIN      clt_name_T(args)
 *   REPAIRED   that, and a branch-free clt_name_fast_T(args, bool thorough, clt_u32 *unsure), whose
 *              answer counts only if it leaves *unsure at zero. `thorough` is a constant that
 *              lets it take longer to be sure of more
 *   CHECK      clt_name_T(args), where true fails the call with CLT_ZERO_DIVISION */
#define CLT_ARITHMETIC_STEPS(X)                                 \
    X(ADD, add, T_TT, ANY, PLAIN, 1)                            \
    X(ADD_SCALED, add_scaled, T_TTT, ANY, PLAIN, 1)             \
    X(SUB, sub, T_TT, NUMBER, PLAIN, 1)                         \
    X(MUL, mul, T_TT, NUMBER, PLAIN, 1)                         \
    X(NEG, neg, T_T, NUMBER, PLAIN, 1)                          \
    X(ABS, abs, T_T, NUMBER, PLAIN, 1)                          \
    X(SIGN, sign, T_T, NUMBER, PLAIN, 1)                        \
    X(MINIMUM, minimum, T_TT, ANY, PLAIN, 1)                    \
    X(MAXIMUM, maximum, T_TT, ANY, PLAIN, 1)                    \
    X(CLAMP_MIN, clamp_min, T_TT, NUMBER, PLAIN, 1)             \
    X(CLAMP_MAX, clamp_max, T_TT, NUMBER, PLAIN, 1)             \
    X(CLAMP, clamp, T_TTT, NUMBER, PLAIN, 1)                    \
    X(RELU, relu, T_T, NUMBER, PLAIN, 1)                        \
    X(LEAKY_RELU, leaky_relu, T_TT, FLOAT, PLAIN, 1)            \
    X(THRESHOLD, threshold, T_TTT, NUMBER, PLAIN, 1)            \
    X(HARDSIGMOID, hardsigmoid, T_T, FLOAT, PLAIN, 4)           \
    X(HARDSWISH, hardswish, T_T, FLOAT, PLAIN, 4)               \
    X(SOFTSIGN, softsign, T_T, FLOAT, PLAIN, 4)                 \
    X(FMIN, fmin, T_TT, FLOAT, PLAIN, 1)                        \
    X(FMAX, fmax, T_TT, FLOAT, PLAIN, 1)                        \
    X(LERP, lerp, T_TTT, FLOAT, PLAIN, 2)                       \
    X(NAN_TO_NUM, nan_to_num, T_TTT, FLOAT, PLAIN, 1)           \
    X(HARDSHRINK, hardshrink, T_TT, FLOAT, PLAIN, 1)            \
    X(COPYSIGN, copysign, T_TT, FLOAT, PLAIN, 1)                \
    X(SIGNBIT, signbit, B_T, FLOAT, PLAIN, 1)                   \
    X(EQUAL, equal, B_TT, NUMBER, PLAIN, 1)                     \
    X(UNEQUAL, unequal, B_TT, NUMBER, PLAIN, 1)                 \
    X(LESS, less, B_TT, NUMBER, PLAIN, 1)                       \
    X(LESS_OR_EQUAL, less_or_equal, B_TT, NUMBER, PLAIN, 1)     \
    X(CHOICE, choice, T_TTB, NUMBER, PLAIN, 1)                  \
    X(BIT_AND, bit_and, T_TT, BITS, PLAIN, 1)                   \
    X(BIT_OR, bit_or, T_TT, BITS, PLAIN, 1)                     \
    X(BIT_XOR, bit_xor, T_TT, BITS, PLAIN, 1)                   \
    X(BIT_NOT, bit_not, T_T, BITS, PLAIN, 1)                    \
    X(SHIFT_LEFT, shift_left, T_TT, INTEGER, PLAIN, 1)          \
    X(SHIFT_RIGHT, shift_right, T_TT, INTEGER, PLAIN, 1)        \
    X(FLOOR, floor, T_T, FLOAT, PLAIN, 1)                       \
    X(CEIL, ceil, T_T, FLOAT, PLAIN, 1)                         \
    X(ROUND, round, T_T, FLOAT, PLAIN, 1)                       \
    X(TRUNC, trunc, T_T, FLOAT, PLAIN, 1)                       \
    X(FRAC, frac, T_T, FLOAT, PLAIN, 1)                         \
    X(DIVIDE, divide, T_TT, FLOAT, PLAIN, 4)                    \
    X(FLOOR_DIVIDE, floor_divide, T_TT, NUMBER, REPAIRED, 8)    \
    X(FLOOR_DIVIDE_BY, floor_divide_by, T_TTT, INT32, PLAIN, 3) \
    X(TOWARD_ZERO, toward_zero, T_TTT, INTEGER, PLAIN, 1)       \
    X(RESIDUE, residue, T_TTT, INTEGER, PLAIN, 1)               \
    X(FMOD, fmod, T_TT, FLOAT, REPAIRED, 8)                     \
    X(TOWARD_DIVISOR, toward_divisor, T_TT, FLOAT, PLAIN, 1)    \
    X(IS_ZERO_DIVISOR, is_zero_divisor, B_T, INTEGER, CHECK, 1) \
    X(SQRT, sqrt, T_T, FLOAT, PLAIN, 4)

#define CLT_FUNCTION_STEPS(X)                  \
    X(POW, pow, T_TT, NUMBER, PLAIN, 50)       \
    X(EXP, exp, T_T, FLOAT, PLAIN, 10)         \
    X(LOG, log, T_T, FLOAT, PLAIN, 14)         \
    X(SIN, sin, T_T, FLOAT, REPAIRED, 14)      \
    X(COS, cos, T_T, FLOAT, REPAIRED, 14)      \
    X(TANH, tanh, T_T, FLOAT, PLAIN, 14)       \
    X(ERF, erf, T_T, FLOAT, PLAIN, 20)         \
    X(SIGMOID, sigmoid, T_T, FLOAT, PLAIN, 12) \
    X(SILU, silu, T_T, FLOAT, PLAIN, 12)       \
    X(GELU, gelu, T_T, FLOAT, PLAIN, 22)       \
    X(GELU_TANH, gelu_tanh, T_T, FLOAT, PLAIN, 14)

#define CLT_EXPONENTIAL_STEPS(X)                     \
    X(EXP2, exp2, T_T, FLOAT, PLAIN, 10)             \
    X(EXPM1, expm1, T_T, FLOAT, PLAIN, 10)           \
    X(LOG1P, log1p, T_T, FLOAT, PLAIN, 18)           \
    X(LOG2, log2, T_T, FLOAT, PLAIN, 14)             \
    X(LOG10, log10, T_T, FLOAT, PLAIN, 14)           \
    X(ERFC, erfc, T_T, FLOAT, PLAIN, 26)             \
    X(LOGADDEXP, logaddexp, T_TT, FLOAT, PLAIN, 20)  \
    X(LOGSIGMOID, logsigmoid, T_T, FLOAT, PLAIN, 20) \
    X(SOFTPLUS, softplus, T_TTT, FLOAT, PLAIN, 22)   \
    X(ELU, elu, T_TTT, FLOAT, PLAIN, 12)             \
    X(MISH, mish, T_T, FLOAT, PLAIN, 16)

#define CLT_TRIGONOMETRIC_STEPS(X)          \
    X(TAN, tan, T_T, FLOAT, REPAIRED, 18)   \
    X(ASIN, asin, T_T, FLOAT, PLAIN, 12)    \
    X(ACOS, acos, T_T, FLOAT, PLAIN, 12)    \
    X(ATAN, atan, T_T, FLOAT, PLAIN, 12)    \
    X(ATAN2, atan2, T_TT, FLOAT, PLAIN, 16) \
    X(SINH, sinh, T_T, FLOAT, PLAIN, 14)    \
    X(COSH, cosh, T_T, FLOAT, PLAIN, 14)    \
    X(ASINH, asinh, T_T, FLOAT, PLAIN, 28)  \
    X(ACOSH, acosh, T_T, FLOAT, PLAIN, 24)  \
    X(ATANH, atanh, T_T, FLOAT, PLAIN, 22)  \
    X(HYPOT, hypot, T_TT, FLOAT, PLAIN, 8)

#define CLT_STEP_OPS(X)     \
    CLT_ARITHMETIC_STEPS(X) \
    CLT_FUNCTION_STEPS(X) CLT_EXPONENTIAL_STEPS(X) CLT_TRIGONOMETRIC_STEPS(X)

#define CLT_STEP_ENUMERATOR(code, name, signature, domain, kind, cost) CLT_STEP_##code,
typedef enum {
    CLT_STEP_LOAD,   /* from the plan's operand args[0] */
    CLT_STEP_SCALAR, /* the program's scalar args[0] */
    CLT_STEP_STORE,  /* step args[0] to the plan's operand args[1] */
    CLT_STEP_CAST,   /* step args[0], from arg_dtype */
    CLT_STEP_OPS(CLT_STEP_ENUMERATOR) CLT_STEP_CODE_COUNT
} clt_step_code;

/* The lists after the first take long to compile, so a device's interpreter has only those that its
 * program needs. Each has a bit. */
enum {
    CLT_WITH_FUNCTIONS = 1,
    CLT_WITH_EXPONENTIALS = 2,
    CLT_WITH_TRIGONOMETRY = 4,
    CLT_WITH_ALL_STEPS = 7
};

CLT_INLINE int clt_list_of_step(int code) {
    if (code >= CLT_STEP_TAN)
        return CLT_WITH_TRIGONOMETRY;
    if (code >= CLT_STEP_EXP2)
        return CLT_WITH_EXPONENTIALS;
    return code >= CLT_STEP_POW ? CLT_WITH_FUNCTIONS : 0;
}

#define CLT_MAX_ARITY 3
#define CLT_MAX_STEPS 128
#define CLT_MAX_OPERANDS 16
#define CLT_MAX_SCALARS 48

/* Every single op's program is within these, which are the most that OpenCL's interpreter takes. */
#define CLT_SHORT_STEPS 16
#define CLT_SHORT_OPERANDS 4
#define CLT_SHORT_SCALARS 4

/* An op's args are the numbers of earlier steps. */
typedef struct {
    clt_u8 code;
    clt_u8 dtype;
    clt_u8 arg_dtype;
    clt_u8 args[CLT_MAX_ARITY];
} clt_step;

/* A program as the argument of interpreter.cl. An operand that it lacks has an item size of 0. */
typedef struct {
    clt_step steps[CLT_SHORT_STEPS];
    clt_u8 item_sizes[CLT_SHORT_OPERANDS];
    clt_i32 step_count;
} clt_short_program;

/* A signature is a letter for the result, an underscore, and a letter for each argument. */
#define CLT_ARITY(signature) (sizeof #signature - 3)

/* A call's arguments, as ARG(number, its tag), and the tag of its result. */
#define CLT_ARGS_T_T(ARG, tag) ARG(0, tag)
#define CLT_ARGS_T_TT(ARG, tag) ARG(0, tag), ARG(1, tag)
#define CLT_ARGS_T_TTT(ARG, tag) ARG(0, tag), ARG(1, tag), ARG(2, tag)
#define CLT_ARGS_T_TTB(ARG, tag) ARG(0, tag), ARG(1, tag), ARG(2, b8)
#define CLT_ARGS_B_T CLT_ARGS_T_T
#define CLT_ARGS_B_TT CLT_ARGS_T_TT
#define CLT_RESULT_T_T(tag) tag
#define CLT_RESULT_T_TT(tag) tag
#define CLT_RESULT_T_TTT(tag) tag
#define CLT_RESULT_T_TTB(tag) tag
#define CLT_RESULT_B_T(tag) b8
#define CLT_RESULT_B_TT(tag) b8

#endif
