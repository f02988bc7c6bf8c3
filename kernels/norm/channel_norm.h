/* The operands and the parameters of the norms that scale each channel by factors of its own. */
#ifndef CLT_NORM_CHANNEL_NORM_H
#define CLT_NORM_CHANNEL_NORM_H

#include "kernels/lines/lines.h"

/* The factors are an array of each of these in turn, in the wide type. An element x becomes
 * (x - centre) * scale + shift. */
enum { CLT_CHANNEL_CENTRES, CLT_CHANNEL_SCALES, CLT_CHANNEL_SHIFTS, CLT_FACTOR_PLANES };

/* All are contiguous. The last three may be null. */
typedef struct {
    CLT_GLOBAL void *factors;
    /* These four have an element for each group of channels. */
    CLT_GLOBAL const void *centres;
    CLT_GLOBAL const void *squares;     /* or the variances, if there are no counts */
    CLT_GLOBAL const void *corrections; /* from each centre to its mean; null with the counts */
    CLT_GLOBAL const void *counts;
    CLT_GLOBAL const void *weight;
    CLT_GLOBAL const void *bias;
} clt_channel_factors_operands;

enum { CLT_CENTRES_OPERAND = 1, CLT_SQUARES_OPERAND, CLT_WEIGHT_OPERAND = 5, CLT_BIAS_OPERAND };

typedef struct {
    clt_i64 samples, channels;
    clt_i64 group_channels;
    clt_u64 epsilon_bits;    /* of the wide type */
    clt_i64 narrow_operands; /* a bit for each that has the input's type, and not its wide type */
} clt_channel_factors_geometry;

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const void *factors;
} clt_scale_channels_operands;

/* The input is dense. Its dims are samples, channels and positions, or has those last two swapped.
 */
typedef struct {
    clt_i64 samples, channels, positions;
    clt_i64 is_channels_last;
    clt_i64 has_factors_per_sample;
    /* A CPU's item is a tile of the rows that the last dim makes. */
    clt_i64 tile_rows, tile_columns;
    clt_i64 tiles_down, tiles_across; /* in a sample */
} clt_scale_channels_geometry;

#endif
