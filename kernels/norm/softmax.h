/* What the forms of softmax share. */
#ifndef CLT_NORM_SOFTMAX_H
#define CLT_NORM_SOFTMAX_H

#include "kernels/lines/lines.h"

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL const void *input;
} clt_softmax_operands;

/* The peaks have the input's type, and the sums its wide type. Only the last sweep has the sums. */
typedef struct {
    CLT_GLOBAL void *results;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const void *peaks;
    CLT_GLOBAL const void *sums;
} clt_softmax_sweep_operands;

#endif
