/* Template: the product of each part of a line, in the order of a sum. */
#include "kernels/statistics/statistics.h"

CLT_INLINE CLT_WIDE CLT_FN(prod_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                      CLT_UNUSED const clt_order *order) {
    return CLT_WIDEN(item);
}

CLT_INLINE CLT_WIDE CLT_FN(prod_nothing)(void) {
    return 1;
}

CLT_INLINE CLT_WIDE CLT_FN(prod_join)(CLT_WIDE a, CLT_WIDE b) {
    return CLT_WIDE_FN(mul)(a, b);
}

#define CLT_FOLD(name) CLT_FN(prod_##name)
#include "kernels/statistics/wide_total_of.h"

#include "kernels/reduce/reduce_of.h"
#undef CLT_FOLD
