/* More elementwise ops: activations and mathematical functions. ops.h has the conventions. A
 * clt_scalar that is clt_none() takes PyTorch's default, if there is one. */
#ifndef CLTENSOR_FUNCTIONS_H
#define CLTENSOR_FUNCTIONS_H

#include <cltensor/tensor.h>

/* These activations take floats alone. */
CLT_API clt_status clt_hardsigmoid(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_hardswish(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_selu(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_mish(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_logsigmoid(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_elu(clt_tensor **out, const clt_tensor *input, clt_scalar alpha);
CLT_API clt_status clt_celu(clt_tensor **out, const clt_tensor *input, clt_scalar alpha);
CLT_API clt_status clt_hardshrink(clt_tensor **out, const clt_tensor *input, clt_scalar lambd);
CLT_API clt_status clt_softshrink(clt_tensor **out, const clt_tensor *input, clt_scalar lambd);
CLT_API clt_status clt_softplus(clt_tensor **out, const clt_tensor *input, clt_scalar beta,
                                clt_scalar threshold);

/* weight has the input's dtype, and lists one slope, or one for each position along dim 1. */
CLT_API clt_status clt_prelu(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight);

/* The first half of a float input along dim, times the sigmoid of the second half. */
CLT_API clt_status clt_glu(clt_tensor **out, const clt_tensor *input, int64_t dim);

/* These take integers too, and keep the dtype. */
CLT_API clt_status clt_relu6(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_hardtanh(clt_tensor **out, const clt_tensor *input, clt_scalar min_val,
                                clt_scalar max_val);
CLT_API clt_status clt_threshold(clt_tensor **out, const clt_tensor *input, clt_scalar threshold,
                                 clt_scalar value);

/* These make integers float32. */
CLT_API clt_status clt_softsign(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_exp2(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_expm1(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_log1p(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_log2(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_log10(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_erfc(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_tan(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_asin(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_acos(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_atan(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_sinh(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_cosh(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_asinh(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_acosh(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_atanh(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_deg2rad(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_rad2deg(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_logit(clt_tensor **out, const clt_tensor *input, clt_scalar eps);
CLT_API clt_status clt_atan2(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_copysign(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_copysign_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other);

/* These take floats alone. lerp's end and weight have the input's dtype. */
CLT_API clt_status clt_frac(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_hypot(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_logaddexp(clt_tensor **out, const clt_tensor *input,
                                 const clt_tensor *other);
CLT_API clt_status clt_lerp(clt_tensor **out, const clt_tensor *input, const clt_tensor *end,
                            const clt_tensor *weight);
CLT_API clt_status clt_lerp_scalar(clt_tensor **out, const clt_tensor *input, const clt_tensor *end,
                                   clt_scalar weight);

/* square makes bools int64, and signbit gives bool. */
CLT_API clt_status clt_square(clt_tensor **out, const clt_tensor *input);
CLT_API clt_status clt_signbit(clt_tensor **out, const clt_tensor *input);

/* As clt_clamp with one bound. */
CLT_API clt_status clt_clamp_min(clt_tensor **out, const clt_tensor *input, clt_scalar min);
CLT_API clt_status clt_clamp_max(clt_tensor **out, const clt_tensor *input, clt_scalar max);

/* As clt_minimum and clt_maximum, but they give NaN only if both sides are NaN. */
CLT_API clt_status clt_fmin(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_fmax(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);

/* By default NaN becomes 0, and an infinity the dtype's finite number that is nearest to it. */
CLT_API clt_status clt_nan_to_num(clt_tensor **out, const clt_tensor *input, clt_scalar nan,
                                  clt_scalar posinf, clt_scalar neginf);

/* input + value * tensor1 * tensor2, and input + value * tensor1 / tensor2. */
CLT_API clt_status clt_addcmul(clt_tensor **out, const clt_tensor *input, const clt_tensor *tensor1,
                               const clt_tensor *tensor2, clt_scalar value);
CLT_API clt_status clt_addcdiv(clt_tensor **out, const clt_tensor *input, const clt_tensor *tensor1,
                               const clt_tensor *tensor2, clt_scalar value);

#endif
