/* Turns statistics and weights into each channel's factors (kernels/norm/channel_norm.h). */
#ifndef CLT_OPS_NORM_CHANNEL_FACTORS_H
#define CLT_OPS_NORM_CHANNEL_FACTORS_H

#include "core/tensor.h"
#include "kernels/norm/channel_norm.h"

/* As in clt_channel_factors_operands. */
typedef struct {
    const clt_view *centres, *squares, *corrections, *counts, *weight, *bias;
} clt_channel_statistics;

/* dtype is that of the norm's input. The geometry needs no narrow_operands. The factors are a
 * matrix with a row for each plane, which the caller releases whether or not this succeeds. */
clt_status clt_find_channel_factors(clt_tensor **factors, clt_dtype dtype,
                                    const clt_channel_statistics *given,
                                    clt_channel_factors_geometry geometry);

#endif
