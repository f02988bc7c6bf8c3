/* Resizing images, and choosing among boxes. ops.h explains `out`. */
#ifndef CLTENSOR_VISION_H
#define CLTENSOR_VISION_H

#include <cltensor/tensor.h>

typedef enum {
    CLT_INTERPOLATE_NEAREST,
    CLT_INTERPOLATE_NEAREST_EXACT,
    CLT_INTERPOLATE_LINEAR,
    CLT_INTERPOLATE_BILINEAR,
    CLT_INTERPOLATE_TRILINEAR,
    CLT_INTERPOLATE_BICUBIC,
    CLT_INTERPOLATE_AREA
} clt_interpolation_mode;

/* Give either size or scale_factor, with an entry for each of the input's dims after the first two.
 * Leave the other as zeros. Zero is the default of every other field. */
typedef struct {
    int64_t size[3];
    double scale_factor[3];
    clt_interpolation_mode mode;
    bool align_corners;
    bool recompute_scale_factor;
    bool antialias;
} clt_interpolate_params;

/* The input is a float or uint8 tensor of a batch, channels, and one to three dims to resize. */
CLT_API clt_status clt_interpolate(clt_tensor **out, const clt_tensor *input,
                                   const clt_interpolate_params *params);

/* torchvision's non-maximum suppression. Each row of boxes is left, top, right and bottom. The
 * result is the int64 indices of the boxes that are kept, best score first. It waits for the
 * device, since the result's size depends on the values. */
CLT_API clt_status clt_nms(clt_tensor **out, const clt_tensor *boxes, const clt_tensor *scores,
                           double iou_threshold);

/* The same, but a box suppresses only boxes that have the same integer in idxs. */
CLT_API clt_status clt_batched_nms(clt_tensor **out, const clt_tensor *boxes,
                                   const clt_tensor *scores, const clt_tensor *idxs,
                                   double iou_threshold);

#endif
