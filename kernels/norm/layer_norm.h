/* The operands and the parameters of layer norm and of RMS norm. */
#ifndef CLT_NORM_LAYER_NORM_H
#define CLT_NORM_LAYER_NORM_H

#include "kernels/lines/teams.h"

/* All are contiguous. The weight and the bias may be null. */
typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const void *weight;
    CLT_GLOBAL const void *bias;
} clt_layer_norm_operands;

typedef struct {
    clt_lines lines;      /* whole lines, in one column */
    clt_u64 epsilon_bits; /* of the wide type, since a device may have no float64 */
    /* The weight and the bias have the input's type, and not its wide type. */
    clt_i64 has_narrow_parameters;
    clt_i64 is_rms; /* the mean is taken to be 0 */
} clt_layer_norm_geometry;

/* Those two flags, as the bits of a GPU's OPTION (kernels/lines/teams.h). */
enum { CLT_NARROW_OPTION = 1, CLT_RMS_OPTION = 2 };

typedef struct {
    clt_teams teams;
    clt_layer_norm_geometry geometry;
} clt_layer_norm_teams;

/* The moments are the sums of the deviations of every line or part, and then those of their
 * squares. They and the lines' sums have the wide type. Only the last sweep is given the moments.
 */
typedef struct {
    CLT_GLOBAL void *results;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const void *sums;
    CLT_GLOBAL const void *moments;
    CLT_GLOBAL const void *weight;
    CLT_GLOBAL const void *bias;
} clt_layer_norm_sweep_operands;

typedef struct {
    CLT_GLOBAL void *lanes;
    CLT_GLOBAL const void *sums;
    CLT_GLOBAL const void *earlier; /* the lanes so far, or null */
} clt_carry_lanes_operands;

#endif
