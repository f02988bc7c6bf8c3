/* Template: applies each channel's factors to its elements. It has the same bits as the elementwise
 * program that host/ops/norm/scale_channels.c runs on a GPU. */
#include "kernels/norm/channel_norm.h"

CLT_INLINE CLT_T CLT_FN(scaled)(CLT_T item, CLT_WIDE centre, CLT_WIDE scale, CLT_WIDE shift) {
    return CLT_NARROW((CLT_WIDEN(item) - centre) * scale + shift);
}

CLT_INLINE CLT_T CLT_FN(scaled_by_factors)(CLT_T item, CLT_GLOBAL const CLT_WIDE *factors,
                                           clt_i64 plane) {
    return CLT_FN(scaled)(item, factors[CLT_CHANNEL_CENTRES * plane],
                          factors[CLT_CHANNEL_SCALES * plane], factors[CLT_CHANNEL_SHIFTS * plane]);
}

/* Returns the factors of a sample's first channel, and sets the distance between their arrays. */
CLT_INLINE CLT_GLOBAL const
    CLT_WIDE *CLT_FN(factors_of_sample)(clt_i64 *plane, const clt_scale_channels_geometry *geometry,
                                        clt_scale_channels_operands at, clt_i64 sample) {
    *plane = geometry->channels * (geometry->has_factors_per_sample ? geometry->samples : 1);
    return (CLT_GLOBAL const CLT_WIDE *)at.factors +
           (geometry->has_factors_per_sample ? sample * geometry->channels : 0);
}

/* An item is an element. */
CLT_FORM(CLT_FN(scale_channels_reference), clt_scale_channels_operands, clt_scale_channels_geometry,
         geometry) {
    clt_i64 sample = number;
    const clt_i64 in_sample = clt_take_digit(&sample, geometry->channels * geometry->positions);
    const clt_i64 channel = geometry->is_channels_last ? in_sample % geometry->channels
                                                       : in_sample / geometry->positions;
    clt_i64 plane = 0;
    CLT_GLOBAL const CLT_WIDE *factors = CLT_FN(factors_of_sample)(&plane, geometry, at, sample);
    ((CLT_GLOBAL CLT_T *)at.values)[number] = CLT_FN(scaled_by_factors)(
        ((CLT_GLOBAL const CLT_T *)at.input)[number], factors + channel, plane);
    return 0;
}
