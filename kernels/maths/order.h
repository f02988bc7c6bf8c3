/* Orders the elements of every dtype by their bits, as the signed integers of the same size. */
#ifndef CLT_MATHS_ORDER_H
#define CLT_MATHS_ORDER_H

#include "kernels/maths/maths.h"
#include "kernels/maths/selection.h"

/* The constants with which order_of.h ranks a dtype's bits. host/ops/reduce/order.c makes them. */
typedef struct {
    clt_i64 fold; /* the bits to invert in a negative float, so that it orders as an integer */
    clt_i64 flip; /* the bits to invert in every element, as to reverse the order */
    clt_i64 bias; /* subtracting this wraps the NaNs of both signs round to one end */
    clt_i64 lowest, highest;     /* keys beyond these tie with them, as NaNs do */
    clt_i64 high_zero, low_zero; /* the keys of the two zeros, which share a rank */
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
