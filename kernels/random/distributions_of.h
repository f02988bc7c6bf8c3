/* Template: the distributions of one float type, whose significand has CLT_DIGITS bits. A number
 * takes as many bytes of the block as it has itself. */

typedef CLT_T CLT_FN(drawn);

#define CLT_WORDS_EACH ((int)sizeof(CLT_T) / 4)

/* Box and Muller's method: the two coordinates of a point at a random distance and angle. The
 * angle is within a quarter turn, and the two lowest bits, which it leaves unused, choose which. */
CLT_INLINE void CLT_FN(draw_normal_pair)(CLT_T *pair, const clt_u32 *words) {
    const CLT_T radius = CLT_FN(sqrt)(-2 * CLT_FN(log)(CLT_FN(positive_fraction)(words)));
    const clt_u32 *turn = words + CLT_WORDS_EACH;
    const CLT_T angle = (CLT_FN(fraction)(turn, CLT_DIGITS) - 0.5f) * CLT_K(HALF_PI);
    pair[0] = radius * CLT_FN(sin_of_reduced)(angle, turn[0] + 1);
    pair[1] = radius * CLT_FN(sin_of_reduced)(angle, turn[0]);
}

/* The largest results decide a draw, so they come from the finest fractions. */
CLT_INLINE CLT_T CLT_FN(draw_gumbel)(const clt_u32 *words) {
    const CLT_T below_one = CLT_FN(from_bits)(CLT_FN(bits_of)((CLT_T)1) - 1);
    const CLT_T chance = CLT_FN(at_most)(CLT_FN(positive_fraction)(words), below_one);
    return -CLT_FN(log)(-CLT_FN(log1p)(-chance));
}

/* A uniform number has only the digits that its dtype holds, so that it is never rounded to 1. */
CLT_INLINE void CLT_FN(draw)(CLT_T *drawn, const clt_u32 *words,
                             CLT_UNUSED const clt_random_geometry *geometry, int distribution,
                             int digits) {
    CLT_UNROLL
    for (int word = 0; word < CLT_PHILOX_WORDS; word += 2 * CLT_WORDS_EACH) {
        const clt_u32 *first = words + word;
        const clt_u32 *second = first + CLT_WORDS_EACH;
        CLT_T *pair = drawn + word / CLT_WORDS_EACH;
        if (distribution == CLT_NORMAL) {
            CLT_FN(draw_normal_pair)(pair, first);
        } else if (distribution == CLT_GUMBEL) {
            pair[0] = CLT_FN(draw_gumbel)(first);
            pair[1] = CLT_FN(draw_gumbel)(second);
        } else {
            pair[0] = CLT_FN(fraction)(first, digits);
            pair[1] = CLT_FN(fraction)(second, digits);
        }
    }
}
