/* Template: orders the elements of any dtype whose bits are held in the signed integer CLT_T. */

/* A float's bits become a signed integer that grows with it, with the NaNs of both signs wrapped
 * round to one end. Every value has a key of its own. */
CLT_INLINE CLT_T CLT_FN(key)(CLT_T bits, const clt_order *order) {
    const CLT_T negative = (CLT_T)(bits >> (8 * sizeof bits - 1));
    return CLT_FN(sub)((CLT_T)(bits ^ (negative & (CLT_T)order->fold) ^ (CLT_T)order->flip),
                       (CLT_T)order->bias);
}

CLT_INLINE CLT_T CLT_FN(bits_of_key)(CLT_T key, const clt_order *order) {
    const CLT_T folded = (CLT_T)(CLT_FN(add)(key, (CLT_T)order->bias) ^ (CLT_T)order->flip);
    const CLT_T negative = (CLT_T)(folded >> (8 * sizeof folded - 1));
    return (CLT_T)(folded ^ (negative & (CLT_T)order->fold));
}

/* A rank is a key that equal values share: both zeros, all NaNs, and all bytes that are true. */
CLT_INLINE CLT_T CLT_FN(rank_of_key)(CLT_T key, const clt_order *order) {
    key = CLT_FN(maximum)(CLT_FN(minimum)(key, (CLT_T)order->highest), (CLT_T)order->lowest);
    return key == (CLT_T)order->high_zero ? (CLT_T)order->low_zero : key;
}

CLT_INLINE CLT_T CLT_FN(rank)(CLT_T bits, const clt_order *order) {
    return CLT_FN(rank_of_key)(CLT_FN(key)(bits, order), order);
}

CLT_INLINE CLT_T CLT_FN(highest_key)(CLT_GLOBAL const CLT_T *from, clt_i64 count,
                                     const clt_order *order) {
    CLT_T highest = CLT_FN(lowest)();
    for (clt_i64 i = 0; i < count; i++)
        highest = CLT_FN(maximum)(highest, CLT_FN(key)(from[i], order));
    return highest;
}
