/* Pooling. ops.h has the conventions. */
#ifndef CLTENSOR_POOLING_H
#define CLTENSOR_POOLING_H

#include <cltensor/tensor.h>

/* One entry per pooled dim, outermost first; the rest are ignored. A stride of all zeros means
 * kernel_size, and a dilation of all zeros means 1. */
typedef struct {
    int64_t kernel_size[3];
    int64_t stride[3];
    int64_t padding[3];
    int64_t dilation[3];
    bool ceil_mode;
    /* For averages, which have no dilation. */
    bool exclude_pad;         /* the opposite of count_include_pad */
    int64_t divisor_override; /* 0 for none */
} clt_pool_params;

/* input is (C, ...) or (N, C, ...), of any dtype but bool; out has the same dtype. indices may be
 * NULL. Otherwise it works like out, and receives each maximum's int64 position in its plane. */
CLT_API clt_status clt_max_pool1d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                  const clt_pool_params *params);
CLT_API clt_status clt_max_pool2d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                  const clt_pool_params *params);
CLT_API clt_status clt_max_pool3d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                  const clt_pool_params *params);

/* The gradient of the input: zeros, plus each element of grad_output at its index. All but indices
 * have one float dtype, and only the shape of input counts. An index outside the plane, other than
 * -1, is CLT_BAD_INDEX, so these wait for the device. */
CLT_API clt_status clt_max_pool1d_with_indices_backward(clt_tensor **out,
                                                        const clt_tensor *grad_output,
                                                        const clt_tensor *input,
                                                        const clt_pool_params *params,
                                                        const clt_tensor *indices);
CLT_API clt_status clt_max_pool2d_with_indices_backward(clt_tensor **out,
                                                        const clt_tensor *grad_output,
                                                        const clt_tensor *input,
                                                        const clt_pool_params *params,
                                                        const clt_tensor *indices);
CLT_API clt_status clt_max_pool3d_with_indices_backward(clt_tensor **out,
                                                        const clt_tensor *grad_output,
                                                        const clt_tensor *input,
                                                        const clt_pool_params *params,
                                                        const clt_tensor *indices);

/* input is of a float dtype, or int64. */
CLT_API clt_status clt_avg_pool1d(clt_tensor **out, const clt_tensor *input,
                                  const clt_pool_params *params);
CLT_API clt_status clt_avg_pool2d(clt_tensor **out, const clt_tensor *input,
                                  const clt_pool_params *params);
CLT_API clt_status clt_avg_pool3d(clt_tensor **out, const clt_tensor *input,
                                  const clt_pool_params *params);

/* As a height or a width, it keeps the input's. It is PyTorch's None. */
#define CLT_KEEP_SIZE INT64_MIN

/* Windows that give a result of this height and width. input is of a float dtype. */
CLT_API clt_status clt_adaptive_avg_pool2d(clt_tensor **out, const clt_tensor *input,
                                           int64_t height, int64_t width);
CLT_API clt_status clt_adaptive_max_pool2d(clt_tensor **out, clt_tensor **indices,
                                           const clt_tensor *input, int64_t height, int64_t width);

#endif
