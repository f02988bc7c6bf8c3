/* The functions of <cltensor/elementwise.h> and <cltensor/functions.h>. */
#include "ops/elementwise/ops.h"

#define CALL(op, ...) \
    clt_call_row(&clt_elementwise_table[op], out, NULL, (const clt_arg[CLT_MAX_TERMS]){__VA_ARGS__})

/* Initialisers, since copying each argument from a function's result costs a tenth of a small op.
 */
/* clang-format off */
#define TENSOR_ARG(x) {CLT_ARG_TENSOR, .tensor = (x)}
#define NUMBER_ARG(x) {CLT_ARG_SCALAR, .scalar = (x)}
#define OPTIONAL_TENSOR(x) {(x) ? CLT_ARG_TENSOR : CLT_ARG_ABSENT, .tensor = (x)}
#define OPTIONAL_NUMBER(x) \
    {(x).kind == CLT_SCALAR_NONE ? CLT_ARG_ABSENT : CLT_ARG_SCALAR, .scalar = (x)}
#define OPTIONAL_TEXT(x) {(x) ? CLT_ARG_TEXT : CLT_ARG_ABSENT, .text = (x)}
/* clang-format on */

#define OF_TENSOR(function, op)                                      \
    clt_status function(clt_tensor **out, const clt_tensor *input) { \
        return CALL(op, TENSOR_ARG(input));                          \
    }

#define OF_TWO_TENSORS(function, op)                                                          \
    clt_status function(clt_tensor **out, const clt_tensor *input, const clt_tensor *other) { \
        return CALL(op, TENSOR_ARG(input), TENSOR_ARG(other));                                \
    }

#define OF_TENSOR_AND_NUMBER(function, op)                                             \
    clt_status function(clt_tensor **out, const clt_tensor *input, clt_scalar other) { \
        return CALL(op, TENSOR_ARG(input), NUMBER_ARG(other));                         \
    }

#define WITH_PARAMETER(function, op)                                                       \
    clt_status function(clt_tensor **out, const clt_tensor *input, clt_scalar parameter) { \
        return CALL(op, TENSOR_ARG(input), OPTIONAL_NUMBER(parameter));                    \
    }

#define WITH_TWO_PARAMETERS(function, op)                                                    \
    clt_status function(clt_tensor **out, const clt_tensor *input, clt_scalar first,         \
                        clt_scalar second) {                                                 \
        return CALL(op, TENSOR_ARG(input), OPTIONAL_NUMBER(first), OPTIONAL_NUMBER(second)); \
    }

#define WITH_ALPHA(function, scalar_function, op)                                           \
    clt_status function(clt_tensor **out, const clt_tensor *input, const clt_tensor *other, \
                        clt_scalar alpha) {                                                 \
        return CALL(op, TENSOR_ARG(input), TENSOR_ARG(other), OPTIONAL_NUMBER(alpha));      \
    }                                                                                       \
    clt_status scalar_function(clt_tensor **out, const clt_tensor *input, clt_scalar other, \
                               clt_scalar alpha) {                                          \
        return CALL(op, TENSOR_ARG(input), NUMBER_ARG(other), OPTIONAL_NUMBER(alpha));      \
    }

WITH_ALPHA(clt_add, clt_add_scalar, CLT_OP_add)
WITH_ALPHA(clt_sub, clt_sub_scalar, CLT_OP_sub)
WITH_ALPHA(clt_rsub, clt_rsub_scalar, CLT_OP_rsub)
OF_TWO_TENSORS(clt_mul, CLT_OP_mul)
OF_TENSOR_AND_NUMBER(clt_mul_scalar, CLT_OP_mul)
OF_TWO_TENSORS(clt_floor_divide, CLT_OP_floor_divide)
OF_TENSOR_AND_NUMBER(clt_floor_divide_scalar, CLT_OP_floor_divide)
OF_TWO_TENSORS(clt_remainder, CLT_OP_remainder)
OF_TENSOR_AND_NUMBER(clt_remainder_scalar, CLT_OP_remainder)
OF_TWO_TENSORS(clt_fmod, CLT_OP_fmod)
OF_TENSOR_AND_NUMBER(clt_fmod_scalar, CLT_OP_fmod)
OF_TWO_TENSORS(clt_pow, CLT_OP_pow)
OF_TENSOR_AND_NUMBER(clt_pow_scalar, CLT_OP_pow)
OF_TWO_TENSORS(clt_minimum, CLT_OP_minimum)
OF_TWO_TENSORS(clt_maximum, CLT_OP_maximum)
OF_TENSOR(clt_neg, CLT_OP_neg)
OF_TENSOR(clt_abs, CLT_OP_abs)
OF_TENSOR(clt_sign, CLT_OP_sign)
OF_TENSOR(clt_reciprocal, CLT_OP_reciprocal)
OF_TENSOR(clt_floor, CLT_OP_floor)
OF_TENSOR(clt_ceil, CLT_OP_ceil)
OF_TENSOR(clt_trunc, CLT_OP_trunc)
OF_TWO_TENSORS(clt_eq, CLT_OP_eq)
OF_TENSOR_AND_NUMBER(clt_eq_scalar, CLT_OP_eq)
OF_TWO_TENSORS(clt_ne, CLT_OP_ne)
OF_TENSOR_AND_NUMBER(clt_ne_scalar, CLT_OP_ne)
OF_TWO_TENSORS(clt_lt, CLT_OP_lt)
OF_TENSOR_AND_NUMBER(clt_lt_scalar, CLT_OP_lt)
OF_TWO_TENSORS(clt_le, CLT_OP_le)
OF_TENSOR_AND_NUMBER(clt_le_scalar, CLT_OP_le)
OF_TWO_TENSORS(clt_gt, CLT_OP_gt)
OF_TENSOR_AND_NUMBER(clt_gt_scalar, CLT_OP_gt)
OF_TWO_TENSORS(clt_ge, CLT_OP_ge)
OF_TENSOR_AND_NUMBER(clt_ge_scalar, CLT_OP_ge)
OF_TENSOR(clt_isnan, CLT_OP_isnan)
OF_TENSOR(clt_isinf, CLT_OP_isinf)
OF_TENSOR(clt_isfinite, CLT_OP_isfinite)
OF_TWO_TENSORS(clt_logical_and, CLT_OP_logical_and)
OF_TWO_TENSORS(clt_logical_or, CLT_OP_logical_or)
OF_TWO_TENSORS(clt_logical_xor, CLT_OP_logical_xor)
OF_TENSOR(clt_logical_not, CLT_OP_logical_not)
OF_TWO_TENSORS(clt_bitwise_and, CLT_OP_bitwise_and)
OF_TENSOR_AND_NUMBER(clt_bitwise_and_scalar, CLT_OP_bitwise_and)
OF_TWO_TENSORS(clt_bitwise_or, CLT_OP_bitwise_or)
OF_TENSOR_AND_NUMBER(clt_bitwise_or_scalar, CLT_OP_bitwise_or)
OF_TWO_TENSORS(clt_bitwise_xor, CLT_OP_bitwise_xor)
OF_TENSOR_AND_NUMBER(clt_bitwise_xor_scalar, CLT_OP_bitwise_xor)
OF_TENSOR(clt_bitwise_not, CLT_OP_bitwise_not)
OF_TWO_TENSORS(clt_bitwise_left_shift, CLT_OP_bitwise_left_shift)
OF_TENSOR_AND_NUMBER(clt_bitwise_left_shift_scalar, CLT_OP_bitwise_left_shift)
OF_TWO_TENSORS(clt_bitwise_right_shift, CLT_OP_bitwise_right_shift)
OF_TENSOR_AND_NUMBER(clt_bitwise_right_shift_scalar, CLT_OP_bitwise_right_shift)
OF_TENSOR(clt_sqrt, CLT_OP_sqrt)
OF_TENSOR(clt_rsqrt, CLT_OP_rsqrt)
OF_TENSOR(clt_exp, CLT_OP_exp)
OF_TENSOR(clt_log, CLT_OP_log)
OF_TENSOR(clt_sin, CLT_OP_sin)
OF_TENSOR(clt_cos, CLT_OP_cos)
OF_TENSOR(clt_tanh, CLT_OP_tanh)
OF_TENSOR(clt_erf, CLT_OP_erf)
OF_TENSOR(clt_sigmoid, CLT_OP_sigmoid)
OF_TENSOR(clt_relu, CLT_OP_relu)
OF_TENSOR(clt_silu, CLT_OP_silu)
OF_TENSOR(clt_hardsigmoid, CLT_OP_hardsigmoid)
OF_TENSOR(clt_hardswish, CLT_OP_hardswish)
OF_TENSOR(clt_relu6, CLT_OP_relu6)
OF_TENSOR(clt_selu, CLT_OP_selu)
OF_TENSOR(clt_softsign, CLT_OP_softsign)
OF_TENSOR(clt_mish, CLT_OP_mish)
OF_TENSOR(clt_logsigmoid, CLT_OP_logsigmoid)
OF_TENSOR(clt_exp2, CLT_OP_exp2)
OF_TENSOR(clt_expm1, CLT_OP_expm1)
OF_TENSOR(clt_log1p, CLT_OP_log1p)
OF_TENSOR(clt_log2, CLT_OP_log2)
OF_TENSOR(clt_log10, CLT_OP_log10)
OF_TENSOR(clt_erfc, CLT_OP_erfc)
OF_TENSOR(clt_tan, CLT_OP_tan)
OF_TENSOR(clt_asin, CLT_OP_asin)
OF_TENSOR(clt_acos, CLT_OP_acos)
OF_TENSOR(clt_atan, CLT_OP_atan)
OF_TENSOR(clt_sinh, CLT_OP_sinh)
OF_TENSOR(clt_cosh, CLT_OP_cosh)
OF_TENSOR(clt_asinh, CLT_OP_asinh)
OF_TENSOR(clt_acosh, CLT_OP_acosh)
OF_TENSOR(clt_atanh, CLT_OP_atanh)
OF_TENSOR(clt_deg2rad, CLT_OP_deg2rad)
OF_TENSOR(clt_rad2deg, CLT_OP_rad2deg)
OF_TENSOR(clt_square, CLT_OP_square)
OF_TENSOR(clt_frac, CLT_OP_frac)
OF_TENSOR(clt_signbit, CLT_OP_signbit)
OF_TWO_TENSORS(clt_prelu, CLT_OP_prelu)
OF_TWO_TENSORS(clt_logaddexp, CLT_OP_logaddexp)
OF_TWO_TENSORS(clt_atan2, CLT_OP_atan2)
OF_TWO_TENSORS(clt_hypot, CLT_OP_hypot)
OF_TWO_TENSORS(clt_copysign, CLT_OP_copysign)
OF_TWO_TENSORS(clt_fmin, CLT_OP_fmin)
OF_TWO_TENSORS(clt_fmax, CLT_OP_fmax)
OF_TENSOR_AND_NUMBER(clt_copysign_scalar, CLT_OP_copysign)
WITH_PARAMETER(clt_elu, CLT_OP_elu)
WITH_PARAMETER(clt_celu, CLT_OP_celu)
WITH_PARAMETER(clt_hardshrink, CLT_OP_hardshrink)
WITH_PARAMETER(clt_softshrink, CLT_OP_softshrink)
WITH_PARAMETER(clt_logit, CLT_OP_logit)
WITH_PARAMETER(clt_clamp_min, CLT_OP_clamp_min)
WITH_PARAMETER(clt_clamp_max, CLT_OP_clamp_max)
WITH_TWO_PARAMETERS(clt_hardtanh, CLT_OP_hardtanh)
WITH_TWO_PARAMETERS(clt_threshold, CLT_OP_threshold)
WITH_TWO_PARAMETERS(clt_softplus, CLT_OP_softplus)

clt_status clt_div(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                   const char *rounding_mode) {
    return CALL(CLT_OP_div, TENSOR_ARG(input), TENSOR_ARG(other), OPTIONAL_TEXT(rounding_mode));
}

clt_status clt_div_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                          const char *rounding_mode) {
    return CALL(CLT_OP_div, TENSOR_ARG(input), NUMBER_ARG(other), OPTIONAL_TEXT(rounding_mode));
}

clt_status clt_clamp(clt_tensor **out, const clt_tensor *input, clt_scalar min, clt_scalar max) {
    return CALL(CLT_OP_clamp, TENSOR_ARG(input), OPTIONAL_NUMBER(min), OPTIONAL_NUMBER(max));
}

clt_status clt_clamp_tensor(clt_tensor **out, const clt_tensor *input, const clt_tensor *min,
                            const clt_tensor *max) {
    return CALL(CLT_OP_clamp, TENSOR_ARG(input), OPTIONAL_TENSOR(min), OPTIONAL_TENSOR(max));
}

clt_status clt_where(clt_tensor **out, const clt_tensor *condition, const clt_tensor *input,
                     const clt_tensor *other) {
    return CALL(CLT_OP_where, TENSOR_ARG(condition), TENSOR_ARG(input), TENSOR_ARG(other));
}

clt_status clt_where_scalar(clt_tensor **out, const clt_tensor *condition, const clt_tensor *input,
                            clt_scalar other) {
    return CALL(CLT_OP_where, TENSOR_ARG(condition), TENSOR_ARG(input), NUMBER_ARG(other));
}

clt_status clt_masked_fill(clt_tensor **out, const clt_tensor *input, const clt_tensor *mask,
                           clt_scalar value) {
    return CALL(CLT_OP_masked_fill, TENSOR_ARG(input), TENSOR_ARG(mask), NUMBER_ARG(value));
}

clt_status clt_round(clt_tensor **out, const clt_tensor *input, int decimals) {
    return CALL(CLT_OP_round, TENSOR_ARG(input), NUMBER_ARG(clt_int(decimals)));
}

clt_status clt_leaky_relu(clt_tensor **out, const clt_tensor *input, clt_scalar negative_slope) {
    return CALL(CLT_OP_leaky_relu, TENSOR_ARG(input), OPTIONAL_NUMBER(negative_slope));
}

clt_status clt_gelu(clt_tensor **out, const clt_tensor *input, const char *approximate) {
    return CALL(CLT_OP_gelu, TENSOR_ARG(input), OPTIONAL_TEXT(approximate));
}

clt_status clt_glu(clt_tensor **out, const clt_tensor *input, int64_t dim) {
    const clt_arg args[] = {TENSOR_ARG(input), {CLT_ARG_INT, .integer = dim}};
    return clt_call_row(&clt_glu_row, out, NULL, args);
}

clt_status clt_nan_to_num(clt_tensor **out, const clt_tensor *input, clt_scalar nan,
                          clt_scalar posinf, clt_scalar neginf) {
    return CALL(CLT_OP_nan_to_num, TENSOR_ARG(input), OPTIONAL_NUMBER(nan), OPTIONAL_NUMBER(posinf),
                OPTIONAL_NUMBER(neginf));
}

clt_status clt_lerp(clt_tensor **out, const clt_tensor *input, const clt_tensor *end,
                    const clt_tensor *weight) {
    return CALL(CLT_OP_lerp, TENSOR_ARG(input), TENSOR_ARG(end), TENSOR_ARG(weight));
}

clt_status clt_lerp_scalar(clt_tensor **out, const clt_tensor *input, const clt_tensor *end,
                           clt_scalar weight) {
    return CALL(CLT_OP_lerp, TENSOR_ARG(input), TENSOR_ARG(end), NUMBER_ARG(weight));
}

clt_status clt_addcmul(clt_tensor **out, const clt_tensor *input, const clt_tensor *tensor1,
                       const clt_tensor *tensor2, clt_scalar value) {
    return CALL(CLT_OP_addcmul, TENSOR_ARG(input), TENSOR_ARG(tensor1), TENSOR_ARG(tensor2),
                OPTIONAL_NUMBER(value));
}

clt_status clt_addcdiv(clt_tensor **out, const clt_tensor *input, const clt_tensor *tensor1,
                       const clt_tensor *tensor2, clt_scalar value) {
    return CALL(CLT_OP_addcdiv, TENSOR_ARG(input), TENSOR_ARG(tensor1), TENSOR_ARG(tensor2),
                OPTIONAL_NUMBER(value));
}
