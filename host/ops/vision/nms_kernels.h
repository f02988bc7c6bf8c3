/* The kernels of non-maximum suppression. kernels/vision/nms.h describes their launches. */
#ifndef CLT_OPS_VISION_NMS_KERNELS_H
#define CLT_OPS_VISION_NMS_KERNELS_H

#include "dispatch/launch.h"

extern const clt_kernel clt_arrange_boxes_kernel, clt_box_overlaps_kernel, clt_settle_boxes_kernel,
    clt_suppress_boxes_kernel;

#endif
