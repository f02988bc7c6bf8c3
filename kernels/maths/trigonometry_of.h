/* Template: the tangent, the inverse and the hyperbolic functions, and hypot. It follows the rules
 * of functions_of.h, and builds on that and on exponentials_of.h. */

CLT_POLYNOMIAL(CLT_FN(atan_series), CLT_K(ATAN))
CLT_POLYNOMIAL(CLT_FN(asin_series), CLT_K(ASIN))

/* tan(x), where |x| is r + quarters * pi / 2. */
CLT_INLINE CLT_T CLT_FN(tan_of_reduced)(CLT_T x, CLT_T r, CLT_UNSIGNED quarters) {
    return CLT_FN(divide)(CLT_FN(sin_of_reduced)(r, quarters + CLT_FN(quarters_of_sign)(x)),
                          CLT_FN(sin_of_reduced)(r, quarters + 1));
}

CLT_INLINE CLT_T CLT_FN(tan_fast)(CLT_T x, CLT_UNUSED bool thorough, clt_u32 *unsure) {
    CLT_UNSIGNED quarters;
    const CLT_T r = CLT_FN(reduce_angle_fast)(CLT_LIBM(fabs)(x), &quarters, unsure);
    return CLT_FN(tan_of_reduced)(x, r, quarters);
}

CLT_NOINLINE CLT_T CLT_FN(tan)(CLT_T x) {
    CLT_UNSIGNED quarters;
    const CLT_T r = CLT_FN(reduce_angle)(CLT_LIBM(fabs)(x), &quarters);
    return CLT_FN(tan_of_reduced)(x, r, quarters);
}

CLT_INLINE CLT_T CLT_FN(add_quarter_turns)(CLT_T angle, CLT_T quarters) {
    return CLT_FMA(quarters, CLT_K(HALF_PI), CLT_FMA(quarters, CLT_K(HALF_PI_LOW), angle));
}

/* For x from 0 to 1. */
CLT_INLINE CLT_T CLT_FN(small_atan)(CLT_T x) {
    return CLT_FMA(x * (x * x), CLT_FN(atan_series)(x * x), x);
}

CLT_INLINE CLT_T CLT_FN(atan)(CLT_T x) {
    const CLT_T magnitude = CLT_LIBM(fabs)(x);
    const CLT_T inverse = CLT_FN(divide)(1, magnitude);
    const bool is_steep = magnitude > 1;
    const CLT_T angle = CLT_FN(small_atan)(inverse < magnitude ? inverse : magnitude);
    const CLT_T steep_angle = CLT_FN(add_quarter_turns)(-angle, 1);
    return CLT_LIBM(copysign)(is_steep ? steep_angle : angle, x);
}

/* It measures from the nearest axis. As in C, two zeros lie on the x axis, and two infinities on a
 * diagonal. */
CLT_INLINE CLT_T CLT_FN(atan2)(CLT_T y, CLT_T x) {
    const CLT_T rise = CLT_LIBM(fabs)(y);
    const CLT_T run = CLT_LIBM(fabs)(x);
    const bool is_steep = rise > run;
    const CLT_T slope = CLT_FN(divide)(CLT_FN(at_most)(rise, run), CLT_FN(at_least)(run, rise));
    const CLT_T slope_of_equals = run == 0 ? (CLT_T)0 : (CLT_T)1;
    const CLT_T angle = CLT_FN(small_atan)(CLT_FN(blend)(rise == run, slope_of_equals, slope));
    const CLT_T side = CLT_LIBM(copysign)((CLT_T)1, x);
    const CLT_T turned = CLT_FN(add_quarter_turns)(angle * (is_steep ? -side : side),
                                                   is_steep ? (CLT_T)1 : 1 - side);
    return CLT_LIBM(copysign)(turned, y);
}

/* Returns asin(|x|) if |x| is at most 1 / 2, and otherwise acos(|x|), by way of the half angle. */
CLT_INLINE CLT_T CLT_FN(smaller_arc)(CLT_T x) {
    const CLT_T magnitude = CLT_LIBM(fabs)(x);
    const bool is_large = magnitude > 0.5f;
    const CLT_T square = is_large ? (1 - magnitude) * 0.5f : x * x;
    const CLT_T doubled_root = 2 * CLT_FN(sqrt)(square);
    const CLT_T chord = is_large ? doubled_root : magnitude;
    return CLT_FMA(chord * square, CLT_FN(asin_series)(square), chord);
}

CLT_INLINE CLT_T CLT_FN(asin)(CLT_T x) {
    const CLT_T arc = CLT_FN(smaller_arc)(x);
    const CLT_T complement = CLT_FN(add_quarter_turns)(-arc, 1);
    return CLT_LIBM(copysign)(CLT_LIBM(fabs)(x) > 0.5f ? complement : arc, x);
}

CLT_INLINE CLT_T CLT_FN(acos)(CLT_T x) {
    const bool is_large = CLT_LIBM(fabs)(x) > 0.5f;
    const CLT_T side = CLT_LIBM(copysign)((CLT_T)1, x);
    return CLT_FN(add_quarter_turns)(CLT_FN(smaller_arc)(x) * (is_large ? side : -side),
                                     is_large ? 1 - side : (CLT_T)1);
}

/* In these two the second term is lost in the rounding whenever the factor is not 1. */
CLT_INLINE CLT_T CLT_FN(sinh)(CLT_T x) {
    CLT_T factor;
    const CLT_T grown = CLT_FN(shrunk_expm1)(CLT_LIBM(fabs)(x), &factor);
    return CLT_LIBM(copysign)((grown + CLT_FN(divide)(grown, grown + 1)) * (factor * 0.5f), x);
}

CLT_INLINE CLT_T CLT_FN(cosh)(CLT_T x) {
    CLT_T factor;
    const CLT_T e = CLT_FN(shrunk_expm1)(CLT_LIBM(fabs)(x), &factor) + 1;
    return (e + CLT_FN(divide)(1, e)) * (factor * 0.5f);
}

/* Returns log(1 + excess), where 1 + excess is x plus a root that is near x. For a huge x the
 * root's square may have overflowed, and log(2 x) serves. */
CLT_INLINE CLT_T CLT_FN(log_of_sum_with_root)(CLT_T x, CLT_T excess) {
    const bool is_huge = x > 0x1p53f;
    return CLT_FN(log1p)(is_huge ? x : excess) + (is_huge ? CLT_K(LN_2) : (CLT_T)0);
}

CLT_INLINE CLT_T CLT_FN(asinh)(CLT_T x) {
    const CLT_T magnitude = CLT_LIBM(fabs)(x);
    const CLT_T root = CLT_FN(sqrt)(CLT_FMA(x, x, (CLT_T)1));
    const CLT_T excess = CLT_FMA(magnitude, CLT_FN(divide)(magnitude, root + 1), magnitude);
    return CLT_LIBM(copysign)(CLT_FN(log_of_sum_with_root)(magnitude, excess), x);
}

CLT_INLINE CLT_T CLT_FN(acosh)(CLT_T x) {
    const CLT_T above = x < 1 ? (CLT_T)NAN : x - 1;
    const CLT_T root = CLT_FN(sqrt)(CLT_FMA(above, above, above + above));
    return CLT_FN(log_of_sum_with_root)(x, above + root);
}

CLT_INLINE CLT_T CLT_FN(atanh)(CLT_T x) {
    const CLT_T magnitude = CLT_LIBM(fabs)(x);
    const CLT_T excess = CLT_FN(divide)(magnitude + magnitude, 1 - magnitude);
    return CLT_LIBM(copysign)(CLT_FN(log1p)(excess) * 0.5f, x);
}

/* Returns 2^(thirds * CLT_BIAS / 3), which no literal could spell for both types. */
CLT_INLINE CLT_T CLT_FN(power_by_thirds)(int thirds) {
    return CLT_FN(from_bits)((CLT_UNSIGNED)((int)CLT_BIAS + thirds * ((int)CLT_BIAS / 3))
                             << CLT_FRACTION_BITS);
}

/* Large and small sides are scaled, so that the longer one's square stays in range. As in C, an
 * infinity wins over a NaN. */
CLT_INLINE CLT_T CLT_FN(hypot)(CLT_T a, CLT_T b) {
    a = CLT_LIBM(fabs)(a);
    b = CLT_LIBM(fabs)(b);
    const CLT_T longer = CLT_FN(at_least)(a, b);
    const CLT_T up = CLT_FN(power_by_thirds)(2);
    const CLT_T down = CLT_FN(power_by_thirds)(-2);
    const CLT_T unless_large = longer < CLT_FN(power_by_thirds)(-1) ? up : (CLT_T)1;
    const CLT_T scale = longer > CLT_FN(power_by_thirds)(1) ? down : unless_large;
    const CLT_T unscale = CLT_FN(from_bits)(2 * CLT_BIAS * CLT_UNIT - CLT_FN(bits_of)(scale));
    const CLT_T length = CLT_FN(sqrt)(CLT_FMA(a * scale, a * scale, (b * scale) * (b * scale)));
    return ((a == INFINITY) | (b == INFINITY)) ? (CLT_T)INFINITY : length * unscale;
}
