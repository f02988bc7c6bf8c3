/* PyTorch's rules for the dtype and the shape of an elementwise result. */
#ifndef CLT_OPS_RULES_H
#define CLT_OPS_RULES_H

#include "core/tensor.h"

/* In type promotion, the operands of the highest priority decide the dtype, unless one of lower
 * priority is of a higher kind (bool, then integer, then float). */
typedef enum { CLT_NUMBER, CLT_ZERO_DIM, CLT_WITH_DIMS, CLT_PRIORITY_COUNT } clt_priority;

#define CLT_NO_DTYPE CLT_DTYPE_COUNT

/* Returns the common dtype of two operands that have the same priority. `a` may be CLT_NO_DTYPE. */
clt_dtype clt_promote(clt_dtype a, clt_dtype b);

/* Returns the common dtype of all the operands. It takes the promoted dtype of each priority, which
 * is CLT_NO_DTYPE where no operand has that priority. */
clt_dtype clt_common_dtype(const clt_dtype by_priority[CLT_PRIORITY_COUNT]);

clt_dtype clt_dtype_of_scalar(clt_scalar scalar);

/* Refuses uint16, uint32 and uint64, which have no arithmetic. */
clt_status clt_check_arithmetic(clt_dtype dtype, const char *name);

/* Refuses a finite value beyond the dtype's range. */
clt_status clt_check_fits(clt_scalar value, clt_dtype dtype, const char *name);

/* Refuses an out of a lower kind than the result. out may be NULL. */
clt_status clt_check_can_hold(const clt_tensor *out, clt_dtype result);

/* Refuses a source that does not broadcast to exactly the destination's shape. */
clt_status clt_check_broadcasts_to(const clt_view *source, const clt_view *destination);

#endif
