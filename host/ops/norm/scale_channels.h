/* The last step of the norms that have factors for each channel (kernels/norm/channel_norm.h). */
#ifndef CLT_OPS_NORM_SCALE_CHANNELS_H
#define CLT_OPS_NORM_SCALE_CHANNELS_H

#include "core/tensor.h"
#include "kernels/norm/channel_norm.h"

/* out and input are dense, and the geometry, which has no tiles, describes both. The factors are a
 * matrix with a row for each plane. */
clt_status clt_scale_channels(const clt_view *out, const clt_view *input, const clt_tensor *factors,
                              const clt_scale_channels_geometry *geometry);

#endif
