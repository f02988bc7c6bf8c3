/* Template: turns a group's statistics, and a channel's weight and bias, into the channel's
 * factors. An item is one channel of a sample. */
#include "kernels/norm/channel_norm.h"

CLT_INLINE CLT_WIDE CLT_FN(channel_operand)(const clt_channel_factors_geometry *geometry,
                                            CLT_GLOBAL const void *elements, int operand,
                                            clt_i64 index) {
    return geometry->narrow_operands >> operand & 1
               ? CLT_WIDEN(((CLT_GLOBAL const CLT_T *)elements)[index])
               : ((CLT_GLOBAL const CLT_WIDE *)elements)[index];
}

CLT_FORM(CLT_FN(channel_factors_reference), clt_channel_factors_operands,
         clt_channel_factors_geometry, geometry) {
    const clt_i64 group = clt_quotient(number, geometry->group_channels);
    clt_i64 sample = number;
    const clt_i64 channel = clt_take_digit(&sample, geometry->channels);

    CLT_WIDE variance = CLT_FN(channel_operand)(geometry, at.squares, CLT_SQUARES_OPERAND, group);
    if (at.counts)
        variance = CLT_WIDE_FN(divide)(variance, ((CLT_GLOBAL const CLT_WIDE *)at.counts)[group]);
    const CLT_WIDE weight =
        at.weight ? CLT_FN(channel_operand)(geometry, at.weight, CLT_WEIGHT_OPERAND, channel) : 1;
    const CLT_WIDE scale = CLT_WIDE_FN(divide)(
        weight, CLT_WIDE_FN(sqrt)(variance + CLT_WIDE_FN(from_bits)(geometry->epsilon_bits)));
    CLT_WIDE shift =
        at.bias ? CLT_FN(channel_operand)(geometry, at.bias, CLT_BIAS_OPERAND, channel) : 0;
    if (at.corrections)
        shift -= ((CLT_GLOBAL const CLT_WIDE *)at.corrections)[group] * scale;

    const clt_i64 plane = geometry->samples * geometry->channels;
    CLT_GLOBAL CLT_WIDE *factors = (CLT_GLOBAL CLT_WIDE *)at.factors + number;
    factors[CLT_CHANNEL_CENTRES * plane] =
        CLT_FN(channel_operand)(geometry, at.centres, CLT_CENTRES_OPERAND, group);
    factors[CLT_CHANNEL_SCALES * plane] = scale;
    factors[CLT_CHANNEL_SHIFTS * plane] = shift;
    return 0;
}
