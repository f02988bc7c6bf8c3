/* What the forms of softmax share. */
#ifndef CLT_NORM_SOFTMAX_H
#define CLT_NORM_SOFTMAX_H

#include "kernels/lines/lines.h"

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL const void *input;
} clt_softmax_operands;

#endif
