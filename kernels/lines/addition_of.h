/* Template: `nothing` and `join` for a fold (fold_of.h) that adds up floats. */

CLT_INLINE CLT_FOLD(total) CLT_FOLD(nothing)(void) {
    return 0;
}

CLT_INLINE CLT_FOLD(total) CLT_FOLD(join)(CLT_FOLD(total) a, CLT_FOLD(total) b) {
    return a + b;
}
