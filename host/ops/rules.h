/* PyTorch's rules for the dtype and the shape of an elementwise result. */
#ifndef CLT_OPS_RULES_H
#define CLT_OPS_RULES_H

#include "core/tensor.h"

#include <cltensor/op_table.h>

/* Each operand is a tensor or a scalar. */
clt_dtype clt_common_dtype(const clt_arg *operands, int count);

/* Sets the result's rank and sizes. */
clt_status clt_broadcast(clt_view *result, const clt_view *const *inputs, int count);

/* Refuses a source that does not broadcast to exactly the destination's shape. */
clt_status clt_check_broadcasts_to(const clt_view *source, const clt_view *destination);

#endif
