/* The operands and the parameters of layer norm. */
#ifndef CLT_NORM_LAYER_NORM_H
#define CLT_NORM_LAYER_NORM_H

#include "kernels/lines/lines.h"

/* All are contiguous. The weight and the bias have the wide type of the input, and may be null. */
typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const void *weight;
    CLT_GLOBAL const void *bias;
} clt_layer_norm_operands;

typedef struct {
    clt_lines lines;      /* whole lines, in one column */
    clt_u64 epsilon_bits; /* of the wide type, since a device may have no float64 */
} clt_layer_norm_geometry;

#endif
