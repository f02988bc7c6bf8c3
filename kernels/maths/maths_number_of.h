/* Template: the maths that reads the same for integers and floats. */

CLT_INLINE clt_b8 CLT_FN(equal)(CLT_T a, CLT_T b) {
    return a == b;
}

CLT_INLINE clt_b8 CLT_FN(unequal)(CLT_T a, CLT_T b) {
    return a != b;
}

CLT_INLINE clt_b8 CLT_FN(less)(CLT_T a, CLT_T b) {
    return a < b;
}

CLT_INLINE clt_b8 CLT_FN(less_or_equal)(CLT_T a, CLT_T b) {
    return a <= b;
}

CLT_INLINE CLT_T CLT_FN(choice)(CLT_T a, CLT_T b, clt_b8 condition) {
    return condition ? a : b;
}

/* These four keep x if it ties with the bound, and give NaN if either is NaN. */
CLT_INLINE CLT_T CLT_FN(clamp_min)(CLT_T x, CLT_T bound) {
    const CLT_T clamped = bound > x ? bound : x;
    return bound != bound ? bound : clamped;
}

CLT_INLINE CLT_T CLT_FN(clamp_max)(CLT_T x, CLT_T bound) {
    const CLT_T clamped = bound < x ? bound : x;
    return bound != bound ? bound : clamped;
}

CLT_INLINE CLT_T CLT_FN(clamp)(CLT_T x, CLT_T least, CLT_T most) {
    return CLT_FN(clamp_max)(CLT_FN(clamp_min)(x, least), most);
}

/* This uses an `if`, because Mesa 25.0 miscompiles a ?: between an 8-bit number and a constant. */
CLT_INLINE CLT_T CLT_FN(relu)(CLT_T x) {
    if (x < 0)
        x = 0;
    return x;
}

CLT_INLINE CLT_T CLT_FN(threshold)(CLT_T x, CLT_T threshold, CLT_T replacement) {
    return x <= threshold ? replacement : x;
}

CLT_INLINE CLT_T CLT_FN(sign)(CLT_T x) {
    return (CLT_T)((x > 0 ? (CLT_T)1 : (CLT_T)0) - (x < 0 ? (CLT_T)1 : (CLT_T)0));
}
