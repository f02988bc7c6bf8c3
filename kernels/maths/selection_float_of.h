/* Template: the functions of selection.h for float32 or float64, whose bits fit CLT_UNSIGNED. */

CLT_INLINE CLT_T CLT_FN(lowest)(void) {
    return -INFINITY;
}

CLT_INLINE int CLT_FN(beats)(CLT_T value, CLT_T best) {
    return (value > best) | (value != value);
}

CLT_INLINE CLT_T CLT_FN(choose)(int flag, CLT_T a, CLT_T b) {
    return CLT_FN(from_bits)(
        CLT_CHOOSE_BITS(CLT_UNSIGNED, flag, CLT_FN(bits_of)(a), CLT_FN(bits_of)(b)));
}

/* In first_max, a NaN in b or c sets every bit of the result, which makes it a NaN in one
 * instruction fewer than a selection would. */
CLT_INLINE CLT_T CLT_FN(first_max)(CLT_T a, CLT_T b, CLT_T c) {
    const CLT_T ab = b > a ? b : a;
    const CLT_T abc = c > ab ? c : ab;
    return CLT_FN(from_bits)(CLT_FN(bits_of)(abc) | (0 - (CLT_UNSIGNED)CLT_UNORDERED(b, c)));
}

CLT_INLINE int CLT_FN(is_minus_zero)(CLT_T value) {
    return CLT_FN(bits_of)(value) == (CLT_UNSIGNED)1 << (8 * sizeof value - 1);
}
