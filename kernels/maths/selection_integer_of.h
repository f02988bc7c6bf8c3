/* Template: the functions of selection.h for an integer type, whose lowest value is CLT_LOWEST. */

CLT_INLINE CLT_T CLT_FN(lowest)(void) {
    return CLT_LOWEST;
}

CLT_INLINE int CLT_FN(beats)(CLT_T value, CLT_T best) {
    return value > best;
}

CLT_INLINE CLT_T CLT_FN(choose)(int flag, CLT_T a, CLT_T b) {
    return CLT_CHOOSE_BITS(CLT_T, flag, a, b);
}

CLT_INLINE CLT_T CLT_FN(first_max)(CLT_T a, CLT_T b, CLT_T c) {
    const CLT_T ab = b > a ? b : a;
    return c > ab ? c : ab;
}

CLT_INLINE int CLT_FN(is_minus_zero)(CLT_T value) {
    (void)value;
    return 0;
}
