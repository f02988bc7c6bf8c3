/* Matrix products and convolutions. ops.h has the conventions.
 *
 * The tensors of one call have one dtype: a float, or any integer that has arithmetic. The 16-bit
 * floats are multiplied and added in float32. */
#ifndef CLTENSOR_PRODUCTS_H
#define CLTENSOR_PRODUCTS_H

#include <cltensor/tensor.h>

/* The last two dims of each operand are a matrix, and the dims before them broadcast. A 1-D input
 * is a row, and a 1-D other is a column. */
CLT_API clt_status clt_matmul(clt_tensor **out, const clt_tensor *input, const clt_tensor *other);

/* Of two matrices, and of two equal batches of matrices. Neither broadcasts. */
CLT_API clt_status clt_mm(clt_tensor **out, const clt_tensor *input, const clt_tensor *mat2);
CLT_API clt_status clt_bmm(clt_tensor **out, const clt_tensor *input, const clt_tensor *mat2);

/* beta * input + alpha * the product. input broadcasts to the result, and is not read if beta is 0.
 * clt_none() stands for 1. */
CLT_API clt_status clt_addmm(clt_tensor **out, const clt_tensor *input, const clt_tensor *mat1,
                             const clt_tensor *mat2, clt_scalar beta, clt_scalar alpha);
CLT_API clt_status clt_baddbmm(clt_tensor **out, const clt_tensor *input, const clt_tensor *batch1,
                               const clt_tensor *batch2, clt_scalar beta, clt_scalar alpha);

/* input (..., in) times the transpose of weight (out, in), plus bias, which may be NULL. */
CLT_API clt_status clt_linear(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                              const clt_tensor *bias);

/* One entry per convolved dim, outermost first; the rest are ignored. A stride or a dilation of all
 * zeros means 1, and so do 0 groups. */
typedef struct {
    int64_t stride[3];
    int64_t padding[3];
    int64_t dilation[3];
    int64_t output_padding[3]; /* only for a transposed convolution */
    int64_t groups;
    bool same_padding; /* PyTorch's padding='same'; not for a transposed convolution */
} clt_conv_params;

/* input is (C, ...) or (N, C, ...), and weight is (out channels, C / groups, ...). bias and params
 * may be NULL. */
CLT_API clt_status clt_conv1d(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                              const clt_tensor *bias, const clt_conv_params *params);
CLT_API clt_status clt_conv2d(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                              const clt_tensor *bias, const clt_conv_params *params);

/* The same, but weight is (C, out channels / groups, ...). */
CLT_API clt_status clt_conv_transpose1d(clt_tensor **out, const clt_tensor *input,
                                        const clt_tensor *weight, const clt_tensor *bias,
                                        const clt_conv_params *params);
CLT_API clt_status clt_conv_transpose2d(clt_tensor **out, const clt_tensor *input,
                                        const clt_tensor *weight, const clt_tensor *bias,
                                        const clt_conv_params *params);

#endif
