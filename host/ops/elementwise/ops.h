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
 * emitter is a function of emission.h, and STEP is the row of kernels/elementwise/steps.h that the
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
    X(leaky_relu, LEAKY, with_parameters, LEAKY_RELU, CLT_ONLY_FLOAT, "input, times negative_slope if it is negative") \
    X(silu, UNARY, plain, SILU, CLT_ONLY_FLOAT, "input * sigmoid(input)")                          \
    X(gelu, GELU, plain, GELU, CLT_ONLY_FLOAT, "input times the normal distribution's CDF")        \
    X(hardsigmoid, UNARY, plain, HARDSIGMOID, CLT_ONLY_FLOAT, "relu6(input + 3) / 6")              \
    X(hardswish, UNARY, plain, HARDSWISH, CLT_ONLY_FLOAT, "input * relu6(input + 3) / 6")          \
    X(hardtanh, HARDTANH, hardtanh, CLAMP, CLT_NO_BOOL, "input, kept from min_val to max_val")     \
    X(relu6, UNARY, relu6, CLAMP, CLT_NO_BOOL, "input, kept from 0 to 6")                          \
    X(threshold, THRESHOLD, with_parameters, THRESHOLD, CLT_NO_BOOL, "input, or value if it is at most threshold") \
    X(prelu, PRELU, prelu, LEAKY_RELU, CLT_ONLY_FLOAT, "input, times its channel's weight if it is negative") \
    X(elu, ELU, elu, ELU, CLT_ONLY_FLOAT, "input, or alpha * expm1(input) if it is negative")      \
    X(celu, ELU, celu, ELU, CLT_ONLY_FLOAT, "input, or alpha * expm1(input / alpha) if it is negative") \
    X(selu, UNARY, selu, ELU, CLT_ONLY_FLOAT, "1.0507 * elu(input, 1.6733)")                       \
    X(softplus, SOFTPLUS, with_parameters, SOFTPLUS, CLT_ONLY_FLOAT, "log(1 + exp(beta * input)) / beta") \
    X(softsign, UNARY, plain, SOFTSIGN, CLT_MAKES_FLOAT | CLT_NO_BOOL_OPERAND, "input / (1 + abs(input))") \
    X(mish, UNARY, plain, MISH, CLT_ONLY_FLOAT, "input * tanh(softplus(input))")                   \
    X(logsigmoid, UNARY, plain, LOGSIGMOID, CLT_ONLY_FLOAT, "log(sigmoid(input))")                 \
    X(hardshrink, SHRINK, hardshrink, HARDSHRINK, CLT_ONLY_FLOAT, "input, or 0 if it is within lambd of 0") \
    X(softshrink, SHRINK, softshrink, SUB, CLT_ONLY_FLOAT, "input, moved toward 0 by up to lambd") \
    X(exp2, UNARY, plain, EXP2, CLT_MAKES_FLOAT, "2 to the power input")                           \
    X(expm1, UNARY, plain, EXPM1, CLT_MAKES_FLOAT, "exp(input) - 1, accurate near 0")              \
    X(log1p, UNARY, plain, LOG1P, CLT_MAKES_FLOAT, "log(1 + input), accurate near 0")              \
    X(log2, UNARY, plain, LOG2, CLT_MAKES_FLOAT, "The logarithm to base 2")                        \
    X(log10, UNARY, plain, LOG10, CLT_MAKES_FLOAT, "The logarithm to base 10")                     \
    X(logit, LOGIT, logit, LOG, CLT_MAKES_FLOAT, "log(input / (1 - input)), with input kept eps from 0 and 1") \
    X(logaddexp, TENSORS, plain, LOGADDEXP, CLT_ONLY_FLOAT, "log(exp(input) + exp(other))")        \
    X(erfc, UNARY, plain, ERFC, CLT_MAKES_FLOAT, "1 - erf(input), accurate for a large input")     \
    X(tan, UNARY, plain, TAN, CLT_MAKES_FLOAT, "The tangent")                                      \
    X(asin, UNARY, plain, ASIN, CLT_MAKES_FLOAT, "The inverse sine")                               \
    X(acos, UNARY, plain, ACOS, CLT_MAKES_FLOAT, "The inverse cosine")                             \
    X(atan, UNARY, plain, ATAN, CLT_MAKES_FLOAT, "The inverse tangent")                            \
    X(atan2, TENSORS, plain, ATAN2, CLT_MAKES_FLOAT, "The angle of the point whose y is input and whose x is other") \
    X(sinh, UNARY, plain, SINH, CLT_MAKES_FLOAT, "The hyperbolic sine")                            \
    X(cosh, UNARY, plain, COSH, CLT_MAKES_FLOAT, "The hyperbolic cosine")                          \
    X(asinh, UNARY, plain, ASINH, CLT_MAKES_FLOAT, "The inverse hyperbolic sine")                  \
    X(acosh, UNARY, plain, ACOSH, CLT_MAKES_FLOAT, "The inverse hyperbolic cosine")                \
    X(atanh, UNARY, plain, ATANH, CLT_MAKES_FLOAT, "The inverse hyperbolic tangent")               \
    X(hypot, TENSORS, plain, HYPOT, CLT_ONLY_FLOAT, "sqrt(input * input + other * other), with no early overflow") \
    X(deg2rad, UNARY, radians, MUL, CLT_MAKES_FLOAT, "Degrees as radians")                         \
    X(rad2deg, UNARY, degrees, MUL, CLT_MAKES_FLOAT, "Radians as degrees")                         \
    X(square, UNARY, square, MUL, 0, "input * input")                                              \
    X(frac, UNARY, plain, FRAC, CLT_ONLY_FLOAT, "input - trunc(input)")                            \
    X(copysign, COPYSIGN, plain, COPYSIGN, CLT_MAKES_FLOAT, "input with the sign of other")        \
    X(signbit, UNARY, sign_bit, SIGNBIT, CLT_GIVES_BOOL, "Whether it has a minus sign, as -0 has") \
    X(fmin, TENSORS, ignoring_nan, FMIN, 0, "The smaller of each pair; NaN loses")                 \
    X(fmax, TENSORS, ignoring_nan, FMAX, 0, "The larger of each pair; NaN loses")                  \
    X(clamp_min, CLAMP_MIN, plain, CLAMP_MIN, CLT_SELECTS, "input, kept from falling below min")   \
    X(clamp_max, CLAMP_MAX, plain, CLAMP_MAX, CLT_SELECTS, "input, kept from rising above max")    \
    X(nan_to_num, NAN_TO_NUM, nan_to_num, NAN_TO_NUM, 0, "input, with its NaNs and infinities replaced") \
    X(lerp, LERP, lerp, LERP, CLT_ONLY_FLOAT, "input + weight * (end - input)")                    \
    X(addcmul, ADD_PAIR, add_product, ADD_SCALED, CLT_NO_BOOL, "input + value * tensor1 * tensor2") \
    X(addcdiv, ADD_PAIR, add_quotient, DIVIDE, CLT_ONLY_FLOAT, "input + value * tensor1 / tensor2")
/* clang-format on */

#define CLT_OP_ENUMERATOR(name, parameters, emitter, step, traits, summary) CLT_OP_##name,
typedef enum { CLT_ELEMENTWISE_OPS(CLT_OP_ENUMERATOR) } clt_elementwise_op;

/* The most parameters that an elementwise op has. At most CLT_MAX_ARITY of them take tensors. */
#define CLT_MAX_TERMS 4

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

/* Checks the dtypes and appends the op's steps. args has CLT_MAX_TERMS terms, of the kinds that the
 * op's parameters accept. */
clt_status clt_emit(clt_term *result, clt_program *program, const clt_op *op, const clt_term *args);

/* call.c */
extern const clt_op_logic clt_elementwise_logic;

/* Checks prelu's weight, and gives a view of it that broadcasts along the input's channels. */
clt_status clt_align_with_channels(clt_view *aligned, const clt_view *weight,
                                   const clt_view *input);

/* glu.c */
extern const clt_op_logic clt_glu_logic;

/* rows.c, in the order of clt_elementwise_op. */
extern const clt_op_row clt_elementwise_table[];
extern const clt_op_row clt_glu_row;

#endif
