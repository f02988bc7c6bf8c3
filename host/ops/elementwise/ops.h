/* The elementwise ops. A single call and a fused expression both write their steps through here. */
#ifndef CLT_OPS_ELEMENTWISE_OPS_H
#define CLT_OPS_ELEMENTWISE_OPS_H

#include "ops/op.h"
#include "ops/rules.h"
#include "program/program.h"

/* An op's traits are its rules for dtypes and operands. CLT_NO_BOOL, CLT_NO_INTEGER and
 * CLT_NO_FLOAT refuse a kind of common dtype, and must stay in the order of the kinds. */
enum {
    CLT_NO_BOOL_OPERAND = 1 << 0,
    CLT_NO_BOOL = 1 << 1,
    CLT_NO_INTEGER = 1 << 2,
    CLT_NO_FLOAT = 1 << 3,
    CLT_ONLY_FLOAT = CLT_NO_BOOL | CLT_NO_INTEGER,
    CLT_MAKES_FLOAT = 1 << 4, /* a common dtype of a lower kind becomes float32 */
    CLT_GIVES_BOOL = 1 << 5,
    CLT_ROUNDS_SCALARS = 1 << 6, /* it rounds scalars to a 16-bit common dtype, like tensors */
    CLT_SCALARS_MUST_FIT = 1 << 7,
    CLT_SWAPS = 1 << 8, /* it swaps its first two operands */
    CLT_COMPARES = CLT_GIVES_BOOL | CLT_ROUNDS_SCALARS,
    CLT_SELECTS = CLT_ROUNDS_SCALARS | CLT_SCALARS_MUST_FIT,
};

/* A row is X(name, PARAMETERS, emitter, STEP, traits, summary). PARAMETERS is a list in rows.c, the
 * emitter is a function of emit.c, and STEP is the row of kernels/elementwise/steps.h that the
 * emitter uses. */
/* clang-format off */
#define CLT_ELEMENTWISE_OPS(X)                                                                     \
    X(add, SCALED, scaled, ADD, 0, "input + alpha * other")                                        \
    X(sub, SCALED, scaled, SUB, CLT_NO_BOOL_OPERAND, "input - alpha * other")                      \
    X(rsub, SCALED, scaled, SUB, CLT_NO_BOOL_OPERAND | CLT_SWAPS, "other - alpha * input")         \
    X(mul, BINARY, plain, MUL, 0, "input * other")                                                 \
    X(div, DIV, plain, DIVIDE, CLT_MAKES_FLOAT, "input / other, rounded if asked")                 \
    X(floor_divide, BINARY, floored, FLOOR_DIVIDE, CLT_NO_BOOL, "input / other, rounded down")     \
    X(remainder, BINARY, remainder, FMOD, CLT_NO_BOOL, "What floor_divide leaves")                 \
    X(fmod, BINARY, fmod, FMOD, CLT_NO_BOOL, "What truncating division leaves")                    \
    X(pow, POW, power, POW, 0, "input to the power exponent")                                      \
    X(minimum, TENSORS, plain, MINIMUM, 0, "The smaller of each pair; NaN wins")                   \
    X(maximum, TENSORS, plain, MAXIMUM, 0, "The larger of each pair; NaN wins")                    \
    X(clamp, CLAMP, clamp, CLAMP_MIN, CLT_SELECTS, "input, kept from min to max")                  \
    X(where, WHERE, where, CHOICE, CLT_SELECTS, "input where condition is true, else other")       \
    X(masked_fill, MASKED, masked_fill, CHOICE, CLT_SELECTS, "value where mask is true, else input") \
    X(neg, UNARY, plain, NEG, CLT_NO_BOOL, "-input")                                               \
    X(abs, UNARY, plain, ABS, CLT_NO_BOOL, "The absolute value")                                   \
    X(sign, UNARY, plain, SIGN, 0, "1, -1 or 0, which NaN gives too")                              \
    X(reciprocal, UNARY, reciprocal, DIVIDE, CLT_MAKES_FLOAT, "1 / input")                         \
    X(floor, UNARY, rounded, FLOOR, CLT_NO_BOOL, "Rounded down")                                   \
    X(ceil, UNARY, rounded, CEIL, CLT_NO_BOOL, "Rounded up")                                       \
    X(round, ROUND, to_decimals, ROUND, CLT_NO_BOOL, "Rounded to the nearest, with halves to even") \
    X(trunc, UNARY, rounded, TRUNC, CLT_NO_BOOL, "Rounded toward zero")                            \
    X(eq, BINARY, plain, EQUAL, CLT_COMPARES, "input == other")                                    \
    X(ne, BINARY, plain, UNEQUAL, CLT_COMPARES, "input != other")                                  \
    X(lt, BINARY, plain, LESS, CLT_COMPARES, "input < other")                                      \
    X(le, BINARY, plain, LESS_OR_EQUAL, CLT_COMPARES, "input <= other")                            \
    X(gt, BINARY, plain, LESS, CLT_COMPARES | CLT_SWAPS, "input > other")                          \
    X(ge, BINARY, plain, LESS_OR_EQUAL, CLT_COMPARES | CLT_SWAPS, "input >= other")                \
    X(isnan, UNARY, is_nan, UNEQUAL, CLT_GIVES_BOOL, "Whether it is NaN")                          \
    X(isinf, UNARY, beside_infinity, EQUAL, CLT_MAKES_FLOAT | CLT_GIVES_BOOL, "Whether it is infinite") \
    X(isfinite, UNARY, beside_infinity, LESS, CLT_MAKES_FLOAT | CLT_GIVES_BOOL, "Whether it is finite") \
    X(logical_and, TENSORS, logical, BIT_AND, CLT_GIVES_BOOL, "Whether both are non-zero")         \
    X(logical_or, TENSORS, logical, BIT_OR, CLT_GIVES_BOOL, "Whether either is non-zero")          \
    X(logical_xor, TENSORS, logical, BIT_XOR, CLT_GIVES_BOOL, "Whether just one is non-zero")      \
    X(logical_not, UNARY, logical, BIT_NOT, CLT_GIVES_BOOL, "Whether it is zero")                  \
    X(bitwise_and, BINARY, plain, BIT_AND, CLT_NO_FLOAT, "input & other")                          \
    X(bitwise_or, BINARY, plain, BIT_OR, CLT_NO_FLOAT, "input | other")                            \
    X(bitwise_xor, BINARY, plain, BIT_XOR, CLT_NO_FLOAT, "input ^ other")                          \
    X(bitwise_not, UNARY, plain, BIT_NOT, CLT_NO_FLOAT, "~input")                                  \
    X(bitwise_left_shift, BINARY, plain, SHIFT_LEFT, CLT_NO_BOOL | CLT_NO_FLOAT, "input << other") \
    X(bitwise_right_shift, BINARY, plain, SHIFT_RIGHT, CLT_NO_BOOL | CLT_NO_FLOAT, "input >> other") \
    X(sqrt, UNARY, plain, SQRT, CLT_MAKES_FLOAT, "The square root")                                \
    X(rsqrt, UNARY, inverse_root, SQRT, CLT_MAKES_FLOAT, "1 / sqrt(input)")                        \
    X(exp, UNARY, plain, EXP, CLT_MAKES_FLOAT, "e to the power input")                             \
    X(log, UNARY, plain, LOG, CLT_MAKES_FLOAT, "The natural logarithm")                            \
    X(sin, UNARY, plain, SIN, CLT_MAKES_FLOAT, "The sine")                                         \
    X(cos, UNARY, plain, COS, CLT_MAKES_FLOAT, "The cosine")                                       \
    X(tanh, UNARY, plain, TANH, CLT_MAKES_FLOAT, "The hyperbolic tangent")                         \
    X(erf, UNARY, plain, ERF, CLT_MAKES_FLOAT, "The error function")                               \
    X(sigmoid, UNARY, plain, SIGMOID, CLT_MAKES_FLOAT, "1 / (1 + exp(-input))")                    \
    X(relu, UNARY, plain, RELU, CLT_NO_BOOL, "input, or 0 if it is negative")                      \
    X(leaky_relu, LEAKY, leaky, LEAKY_RELU, CLT_ONLY_FLOAT, "input, times negative_slope if it is negative") \
    X(silu, UNARY, plain, SILU, CLT_ONLY_FLOAT, "input * sigmoid(input)")                          \
    X(gelu, GELU, plain, GELU, CLT_ONLY_FLOAT, "input times the normal distribution's CDF")
/* clang-format on */

#define CLT_OP_ENUMERATOR(name, parameters, emitter, step, traits, summary) CLT_OP_##name,
typedef enum { CLT_ELEMENTWISE_OPS(CLT_OP_ENUMERATOR) } clt_elementwise_op;

/* An argument or a result. A tensor is a step of the program, and anything else is `constant`. */
typedef struct {
    clt_arg_kind kind;
    clt_priority priority;
    clt_dtype dtype;
    int step;
    const clt_arg *constant;
} clt_term;

/* emit.c */
clt_term clt_load_term(clt_program *program, int operand, const clt_view *view);
clt_term clt_constant_term(const clt_arg *constant);

/* Checks the dtypes and appends the op's steps. args has CLT_MAX_ARITY terms, of the kinds that the
 * op's parameters accept. */
clt_status clt_emit(clt_term *result, clt_program *program, const clt_op *op, const clt_term *args);

/* call.c */
extern const clt_op_logic clt_elementwise_logic;

/* rows.c, in the order of clt_elementwise_op. */
extern const clt_op_row clt_elementwise_table[];

#endif
