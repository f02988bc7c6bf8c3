/* A convolution whose arguments have been checked. */
#ifndef CLT_OPS_MATMUL_CONVOLUTION_H
#define CLT_OPS_MATMUL_CONVOLUTION_H

#include "kernels/matmul/product.h"
#include "ops/matmul/factors.h"

/* Every convolution has these first. */
enum { CLT_CONV_INPUT, CLT_CONV_WEIGHT, CLT_CONV_BIAS };

/* The dims of an image. A 1-D convolution's has a height of 1. */
enum { CLT_IMAGES, CLT_CHANNELS, CLT_HEIGHT, CLT_WIDTH, CLT_IMAGE_RANK };

/* The notes of a call. An axis has the call's own stride, padding and dilation, even if that is
 * transposed, and no step. */
typedef struct {
    int64_t groups;
    clt_window_axis y, x;
} clt_convolution;

/* convolution_rules.c */

clt_status clt_infer_convolution(clt_op_call *call, bool is_transposed);

/* The input, the weight or the result of a call, with all of an image's dims. */
clt_view clt_as_image(const clt_op_call *call, const clt_view *view);

/* PyTorch's judgement of an image's strides, which need not be dense. */
bool clt_is_channels_last(const clt_view *image);

/* Orders of an image's dims, as clt_view_pack takes them. */
#define CLT_PLANAR_ORDER NULL
#define CLT_CHANNELS_LAST_ORDER ((const int[]){CLT_CHANNELS, CLT_WIDTH, CLT_HEIGHT, CLT_IMAGES})

#endif
