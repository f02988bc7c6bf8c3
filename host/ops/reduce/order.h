/* How a kernel ranks the elements of a dtype (kernels/maths/order_of.h). */
#ifndef CLT_OPS_REDUCE_ORDER_H
#define CLT_OPS_REDUCE_ORDER_H

#include "core/dtype.h"
#include "kernels/maths/order.h"

typedef enum {
    CLT_LARGEST,       /* NaN wins */
    CLT_SMALLEST,      /* NaN wins */
    CLT_SMALLEST_FIRST /* NaN comes last */
} clt_ranking;

clt_order clt_make_order(clt_dtype dtype, clt_ranking ranking);

#endif
