/* Template: the two folds from which a line's mean and variance are found. */

/* The sum of a line's deviations from the centre that is its context. */
typedef CLT_T CLT_FN(deviations_item);
typedef CLT_WIDE CLT_FN(deviations_total);
typedef CLT_WIDE CLT_FN(deviations_context);
enum { CLT_FN(deviations_lane_count) = CLT_LANES };

CLT_INLINE CLT_WIDE CLT_FN(deviations_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                            const CLT_WIDE *centre) {
    return CLT_WIDEN(item) - *centre;
}

#define CLT_FOLD(name) CLT_FN(deviations_##name)
#include "kernels/lines/addition_of.h"
#include "kernels/lines/fold_of.h"
#undef CLT_FOLD

/* The sum of their squares. */
typedef CLT_T CLT_FN(squares_item);
typedef CLT_WIDE CLT_FN(squares_total);
typedef CLT_WIDE CLT_FN(squares_context);
enum { CLT_FN(squares_lane_count) = CLT_LANES };

CLT_INLINE CLT_WIDE CLT_FN(squares_load)(CLT_T item, CLT_UNUSED clt_i64 position,
                                         const CLT_WIDE *centre) {
    const CLT_WIDE deviation = CLT_WIDEN(item) - *centre;
    return deviation * deviation;
}

#define CLT_FOLD(name) CLT_FN(squares_##name)
#include "kernels/lines/addition_of.h"
#include "kernels/lines/fold_of.h"
#undef CLT_FOLD
