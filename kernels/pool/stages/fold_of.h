/* Template: how a stage combines taps. It adds them up if CLT_POOL_SUMS is 1, and takes the maximum
 * if that is 0. A total comes with an index, which is -1 until it has a tap. Sums ignore it. */
#include "kernels/pool/stages/stage.h"

#if CLT_POOL_SUMS

#define CLT_STAGE_FORM(name) CLT_FN(average_##name)
#define CLT_TOTAL CLT_WIDE
#define CLT_TOTAL_OF(tap) CLT_WIDEN(tap)

CLT_INLINE CLT_TOTAL CLT_FN(empty_total)(void) {
    return 0;
}

CLT_INLINE bool CLT_FN(join)(CLT_TOTAL *total, CLT_TOTAL later, CLT_UNUSED bool is_empty) {
    *total = CLT_WIDE_FN(add)(*total, later);
    return false;
}

/* `column` is the product of the window's depth and height. */
CLT_INLINE CLT_TOTAL CLT_FN(divisor_of)(const clt_division *division, clt_i64 column,
                                        clt_i64 width) {
    return division->divisor ? (CLT_TOTAL)division->divisor : (CLT_TOTAL)column * (CLT_TOTAL)width;
}

CLT_INLINE void CLT_FN(store_total)(CLT_GLOBAL void *values, clt_i64 offset, CLT_TOTAL total,
                                    const clt_division *division, CLT_TOTAL divisor) {
    if (division->applies)
        total = CLT_WIDE_FN(divide)(total, divisor);
    const bool may_narrow = sizeof total == sizeof(float) && division->applies;
    if (may_narrow && division->result_tag == CLT_TAG_f16)
        ((CLT_GLOBAL clt_f16 *)values)[offset] = clt_f16_from_f32((float)total);
    else if (may_narrow && division->result_tag == CLT_TAG_bf16)
        ((CLT_GLOBAL clt_bf16 *)values)[offset] = clt_bf16_from_f32((float)total);
    else
        ((CLT_GLOBAL CLT_TOTAL *)values)[offset] = total;
}

#else

#define CLT_STAGE_FORM(name) CLT_FN(max_##name)
#define CLT_TOTAL CLT_T
#define CLT_TOTAL_OF(tap) (tap)

CLT_INLINE CLT_TOTAL CLT_FN(empty_total)(void) {
    return CLT_FN(lowest)();
}

/* Returns true if the later total wins, so that the caller must take its index. */
CLT_INLINE bool CLT_FN(join)(CLT_TOTAL *total, CLT_TOTAL later, bool is_empty) {
    const bool wins = CLT_FN(beats)(later, *total) | is_empty;
    if (wins)
        *total = later;
    return wins;
}

CLT_INLINE CLT_TOTAL CLT_FN(divisor_of)(CLT_UNUSED const clt_division *division,
                                        CLT_UNUSED clt_i64 column, CLT_UNUSED clt_i64 width) {
    return 1;
}

CLT_INLINE void CLT_FN(store_total)(CLT_GLOBAL void *values, clt_i64 offset, CLT_TOTAL total,
                                    CLT_UNUSED const clt_division *division,
                                    CLT_UNUSED CLT_TOTAL divisor) {
    ((CLT_GLOBAL CLT_TOTAL *)values)[offset] = total;
}

#endif
