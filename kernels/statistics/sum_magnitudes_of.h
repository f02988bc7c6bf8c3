/* Template: the sum of the magnitudes in each part of a line. */
#include "kernels/statistics/statistics.h"

CLT_INLINE CLT_WIDE CLT_FN(sum_magnitudes_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                                CLT_UNUSED const clt_order *order) {
    return CLT_WIDE_FN(abs)(CLT_WIDEN(item));
}

#define CLT_FOLD(name) CLT_FN(sum_magnitudes_##name)
#include "kernels/statistics/wide_total_of.h"

#include "kernels/lines/addition_of.h"
#include "kernels/reduce/reduce_of.h"
#undef CLT_FOLD
