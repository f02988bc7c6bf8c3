/* The ops that scale each line of their input by a statistic of that line. */
#ifndef CLT_OPS_NORM_NORM_H
#define CLT_OPS_NORM_NORM_H

#include "ops/op.h"

extern const clt_op_logic clt_softmax_logic, clt_layer_norm_logic;

#endif
