/* Elementwise ops, with broadcasting and type promotion. ops.h has the conventions. */
#ifndef CLTENSOR_ELEMENTWISE_H
#define CLTENSOR_ELEMENTWISE_H

#include <cltensor/tensor.h>

/* input + alpha * other, input - alpha * other, and other - alpha * input. alpha is 1 if it is
 * clt_none(). One that the common dtype cannot hold is CLT_BAD_ARGUMENT. */
CLT_API clt_status clt_add(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                           clt_scalar alpha);
CLT_API clt_status clt_add_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                                  clt_scalar alpha);
CLT_API clt_status clt_sub(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                           clt_scalar alpha);
CLT_API clt_status clt_sub_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                                  clt_scalar alpha);
CLT_API clt_status clt_rsub(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                            clt_scalar alpha);
CLT_API clt_status clt_rsub_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                                   clt_scalar alpha);

CLT_API clt_status clt_mul(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_mul_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);

/* input to the power other. Integers refuse a scalar exponent that is negative or beyond their
 * range. */
CLT_API clt_status clt_pow(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_pow_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);

/* NaN on either side gives NaN, and -0 is below +0. */
CLT_API clt_status clt_minimum(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_maximum(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);

/* Division. An integer divisor of zero is CLT_ZERO_DIVISION, so the call waits for the device when
 * other is an integer tensor. After that error the inputs are intact, and an out that is not an
 * input holds unspecified values. remainder has the sign of other, and fmod that of input. */
CLT_API clt_status clt_floor_divide(clt_tensor **out, const clt_tensor *input,
                                    const clt_tensor *other);
CLT_API clt_status clt_floor_divide_scalar(clt_tensor **out, const clt_tensor *input,
                                           clt_scalar other);
CLT_API clt_status clt_remainder(clt_tensor **out, const clt_tensor *input,
                                 const clt_tensor *other);
CLT_API clt_status clt_remainder_scalar(clt_tensor **out, const clt_tensor *input,
                                        clt_scalar other);
CLT_API clt_status clt_fmod(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_fmod_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);

/* rounding_mode is "trunc", "floor", or NULL for true division, which makes integers float32. */
CLT_API clt_status clt_div(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                           const char *rounding_mode);
CLT_API clt_status clt_div_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                                  const char *rounding_mode);

/* These give bool. */
CLT_API clt_status clt_eq(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_eq_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);
CLT_API clt_status clt_ne(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_ne_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);
CLT_API clt_status clt_lt(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_lt_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);
CLT_API clt_status clt_le(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_le_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);
CLT_API clt_status clt_gt(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_gt_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);
CLT_API clt_status clt_ge(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_ge_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);
CLT_API clt_status clt_logical_and(clt_tensor **out, const clt_tensor *input,
                                   const clt_tensor *other);
CLT_API clt_status clt_logical_or(clt_tensor **out, const clt_tensor *input,
                                  const clt_tensor *other);
CLT_API clt_status clt_logical_xor(clt_tensor **out, const clt_tensor *input,
                                   const clt_tensor *other);
CLT_API clt_status clt_logical_not(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_isnan(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_isinf(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_isfinite(clt_tensor **out, const clt_tensor *input);

/* These take no floats. A count that is negative or too large shifts every bit out. */
CLT_API clt_status clt_bitwise_and(clt_tensor **out, const clt_tensor *input,
                                   const clt_tensor *other);
CLT_API clt_status clt_bitwise_and_scalar(clt_tensor **out, const clt_tensor *input,
                                          clt_scalar other);
CLT_API clt_status clt_bitwise_or(clt_tensor **out, const clt_tensor *input,
                                  const clt_tensor *other);
CLT_API clt_status clt_bitwise_or_scalar(clt_tensor **out, const clt_tensor *input,
                                         clt_scalar other);
CLT_API clt_status clt_bitwise_xor(clt_tensor **out, const clt_tensor *input,
                                   const clt_tensor *other);
CLT_API clt_status clt_bitwise_xor_scalar(clt_tensor **out, const clt_tensor *input,
                                          clt_scalar other);
CLT_API clt_status clt_bitwise_left_shift(clt_tensor **out, const clt_tensor *input,
                                          const clt_tensor *other);
CLT_API clt_status clt_bitwise_left_shift_scalar(clt_tensor **out, const clt_tensor *input,
                                                 clt_scalar other);
CLT_API clt_status clt_bitwise_right_shift(clt_tensor **out, const clt_tensor *input,
                                           const clt_tensor *other);
CLT_API clt_status clt_bitwise_right_shift_scalar(clt_tensor **out, const clt_tensor *input,
                                                  clt_scalar other);
CLT_API clt_status clt_bitwise_not(clt_tensor **out, const clt_tensor *input);

/* One of the bounds may be clt_none(), or NULL. */
CLT_API clt_status clt_clamp(clt_tensor **out, const clt_tensor *input, clt_scalar min,
                             clt_scalar max);
CLT_API clt_status clt_clamp_tensor(clt_tensor **out, const clt_tensor *input,
                                    const clt_tensor *min, const clt_tensor *max);

/* condition is bool or uint8, and mask is bool. */
CLT_API clt_status clt_where(clt_tensor **out, const clt_tensor *condition, const clt_tensor *input,
                             const clt_tensor *other);
CLT_API clt_status clt_where_scalar(clt_tensor **out, const clt_tensor *condition,
                                    const clt_tensor *input, clt_scalar other);
CLT_API clt_status clt_masked_fill(clt_tensor **out, const clt_tensor *input,
                                   const clt_tensor *mask, clt_scalar value);

/* These keep the dtype. round takes a half to the even side. */
CLT_API clt_status clt_neg(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_abs(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_sign(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_relu(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_floor(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_ceil(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_trunc(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_round(clt_tensor **out, const clt_tensor *input, int decimals);

/* These make integers float32. */
CLT_API clt_status clt_reciprocal(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_sqrt(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_rsqrt(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_exp(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_log(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_sin(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_cos(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_tanh(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_erf(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_sigmoid(clt_tensor **out, const clt_tensor *input);

/* These take floats alone. negative_slope is 0.01 if it is clt_none(). approximate is "tanh", or
 * "none" or NULL for the exact form. */
CLT_API clt_status clt_silu(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_leaky_relu(clt_tensor **out, const clt_tensor *input,
                                  clt_scalar negative_slope);
CLT_API clt_status clt_gelu(clt_tensor **out, const clt_tensor *input, const char *approximate);

#endif
