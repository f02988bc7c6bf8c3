/* The ops that select elements by their rank. */
#ifndef CLT_OPS_SELECT_OPS_H
#define CLT_OPS_SELECT_OPS_H

#include "ops/op.h"

extern const clt_op_logic clt_topk_logic, clt_sort_logic, clt_argsort_logic;

#endif
