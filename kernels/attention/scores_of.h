/* Template: how the product of a query and a key becomes a score. */
#include "kernels/attention/attention.h"

/* What the mask adds to a score. */
CLT_INLINE CLT_WIDE CLT_FN(mask_bias)(clt_i64 kind, CLT_GLOBAL const void *mask, clt_i64 place) {
    if (kind == CLT_BOOL_MASK)
        return ((CLT_GLOBAL const clt_b8 *)mask)[place] ? (CLT_WIDE)0 : (CLT_WIDE)-INFINITY;
    if (kind == CLT_NARROW_MASK)
        return CLT_WIDEN(((CLT_GLOBAL const CLT_T *)mask)[place]);
    return kind == CLT_WIDE_MASK ? ((CLT_GLOBAL const CLT_WIDE *)mask)[place] : 0;
}

CLT_INLINE CLT_WIDE CLT_FN(scale_of)(const clt_attention *attention) {
    return CLT_WIDE_FN(from_bits)(attention->scale_bits);
}

CLT_INLINE CLT_WIDE CLT_FN(score_of)(CLT_WIDE product, CLT_WIDE scale, CLT_WIDE bias) {
    return CLT_WIDE_FN(fma)(product, scale, bias);
}
