/* Orders the elements of every dtype by their bits, as the signed integers of the same size. */
#ifndef CLT_MATHS_ORDER_H
#define CLT_MATHS_ORDER_H

#include "kernels/maths/maths.h"
#include "kernels/maths/selection.h"

/* How order_of.h ranks the bits of a dtype. host/ops/reduce/order.c makes it. */
typedef struct {
    clt_i64 fold, flip, bias;
    clt_i64 lowest, highest; /* keys beyond these tie with them, as NaNs do */
    clt_i64 high_zero, low_zero;
} clt_order;

#define CLT_TAG i8
#include "kernels/maths/order_of.h"
#undef CLT_TAG

#define CLT_TAG i16
#include "kernels/maths/order_of.h"
#undef CLT_TAG

#define CLT_TAG i32
#include "kernels/maths/order_of.h"
#undef CLT_TAG

#define CLT_TAG i64
#include "kernels/maths/order_of.h"
#undef CLT_TAG

#endif
