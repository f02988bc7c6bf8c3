#include "ops/reduce/order.h"

clt_order clt_make_order(clt_dtype dtype, clt_ranking ranking) {
    const int bits = 8 * clt_item_size(dtype);
    const int64_t most = INT64_MAX >> (64 - bits);
    const int64_t flip = ranking == CLT_LARGEST ? 0 : -1;
    clt_order order = {.flip = flip, .lowest = ~most, .highest = most};
    if (!clt_dtypes[dtype].is_signed)
        order.flip ^= ~most;
    /* Every byte that is true ties with 1. */
    if (dtype == CLT_BOOL && ranking == CLT_LARGEST)
        order.highest = 1 ^ order.flip;
    else if (dtype == CLT_BOOL)
        order.lowest = 1 ^ order.flip;
    if (clt_kind_of(dtype) != CLT_KIND_FLOAT)
        return order;

    const int64_t infinity = clt_value_of(clt_float(INFINITY), dtype).i64;
    const int64_t nans = most - infinity; /* of each sign */
    const int64_t lowest_nan = infinity - nans + 1;
    order.fold = most;
    order.bias = ranking == CLT_SMALLEST_FIRST ? -nans : nans;
    if (ranking == CLT_SMALLEST_FIRST)
        order.lowest = ~lowest_nan;
    else
        order.highest = lowest_nan;
    order.high_zero = -order.bias;
    order.low_zero = order.high_zero - 1;
    return order;
}
