/* Ops that compute. Names, parameters and results are PyTorch's; docs/semantics.md has the rules.
 *
 * Each takes clt_tensor **out. If *out is NULL the op allocates its result there; otherwise it
 * writes into *out, which may be one of the inputs. All tensors must share a context. A refused
 * call leaves out untouched. On OpenCL, ops return once they are queued. */
#ifndef CLTENSOR_OPS_H
#define CLTENSOR_OPS_H

#include <cltensor/tensor.h>

/* input + alpha * other, and input - alpha * other. alpha is 1 if it is clt_none(). */
CLT_API clt_status clt_add(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                           clt_scalar alpha);
CLT_API clt_status clt_add_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                                  clt_scalar alpha);
CLT_API clt_status clt_sub(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                           clt_scalar alpha);
CLT_API clt_status clt_sub_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                                  clt_scalar alpha);

/* NaN on either side gives NaN, and -0 is below +0. */
CLT_API clt_status clt_minimum(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);
CLT_API clt_status clt_maximum(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);

/* The quotient, rounded down. An integer divisor of zero is CLT_ZERO_DIVISION, so the call waits
 * for the device when other is an integer tensor. After that error the inputs are intact, and an
 * out that is not an input holds unspecified values. */
CLT_API clt_status clt_floor_divide(clt_tensor **out, const clt_tensor *input,
                                    const clt_tensor *other);
CLT_API clt_status clt_floor_divide_scalar(clt_tensor **out, const clt_tensor *input,
                                           clt_scalar other);

/* One entry per pooled dim, outermost first; the rest are ignored. A stride of all zeros means
 * kernel_size, and a dilation of all zeros means 1. */
typedef struct {
    int64_t kernel_size[3];
    int64_t stride[3];
    int64_t padding[3];
    int64_t dilation[3];
    bool ceil_mode;
} clt_pool_params;

/* input is (C, ...) or (N, C, ...), of any dtype but bool; out has the same dtype. indices may be
 * NULL. Otherwise it works like out, and receives each maximum's int64 position in its plane. */
CLT_API clt_status clt_max_pool1d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                  const clt_pool_params *params);
CLT_API clt_status clt_max_pool2d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                  const clt_pool_params *params);
CLT_API clt_status clt_max_pool3d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                  const clt_pool_params *params);

#endif
