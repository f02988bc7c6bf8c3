/* The kernels that resize images. kernels/vision/resample.h describes their launches. */
#ifndef CLT_OPS_VISION_RESIZE_KERNELS_H
#define CLT_OPS_VISION_RESIZE_KERNELS_H

#include "dispatch/launch.h"

extern const clt_kernel clt_nearest_kernel, clt_resample_kernel;

#endif
