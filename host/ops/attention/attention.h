/* Scaled dot-product attention. */
#ifndef CLT_OPS_ATTENTION_ATTENTION_H
#define CLT_OPS_ATTENTION_ATTENTION_H

#include "ops/op.h"

extern const clt_op_logic clt_attention_logic;

#endif
