/* Template: the relatives of exp and log, and the activations that are made of them. It follows the
 * rules of functions_of.h, and builds on it. */

CLT_POLYNOMIAL(CLT_FN(log1p_series), CLT_K(LOG1P))
CLT_POLYNOMIAL(CLT_FN(erfc_series), CLT_K(ERFC))

CLT_INLINE CLT_T CLT_FN(exp2)(CLT_T x) {
    x = CLT_FN(within)(x, CLT_BY_TYPE(-152, -1077), CLT_BY_TYPE(129, 1025));
    const CLT_T shifter = CLT_SHIFTER + (CLT_T)(2 * CLT_BIAS);
    const CLT_T shifted = x + shifter;
    const CLT_T rest = x - (shifted - shifter);
    const CLT_T high = rest * CLT_K(LN_2);
    const CLT_T low = CLT_FMA(rest, CLT_K(LN_2_LOW), CLT_FMA(rest, CLT_K(LN_2), -high));
    return CLT_FN(exp_of_reduced)(high, low, CLT_FN(bits_of)(shifted));
}

/* exp(x) - 1 is the result times *factor. The factor is 16 for a large x, where it puts off the
 * overflow, and is otherwise 1. */
CLT_INLINE CLT_T CLT_FN(shrunk_expm1)(CLT_T x, CLT_T *factor) {
    const bool is_large = x > 64;
    CLT_T scale;
    const CLT_T fraction =
        CLT_FN(exp_fraction)(CLT_FN(within)(x, -64, CLT_BY_TYPE(90, 711)), &scale);
    scale = CLT_FN(from_bits)(CLT_FN(bits_of)(scale) - (is_large ? 4 * CLT_UNIT : 0));
    *factor = is_large ? (CLT_T)16 : (CLT_T)1;
    return CLT_FMA(fraction, scale, scale - 1);
}

CLT_INLINE CLT_T CLT_FN(expm1)(CLT_T x) {
    CLT_T factor;
    const CLT_T shrunk = CLT_FN(shrunk_expm1)(x, &factor);
    return CLT_LIBM(copysign)(shrunk * factor, x);
}

/* 1 + x is rounded, and the slope of the logarithm makes up for what that loses. */
CLT_INLINE CLT_T CLT_FN(log1p)(CLT_T x) {
    const CLT_T sum = 1 + x;
    const CLT_T lost = CLT_FN(divide)(x - (sum - 1), sum);
    CLT_T exponent;
    const CLT_T f = CLT_FN(log_fraction_of_bits)(CLT_FN(bits_of)(sum), &exponent);
    const CLT_T small = CLT_FN(log_excess)(f, CLT_FMA(exponent, CLT_K(LN_2_LOW), lost));
    const CLT_T usual = CLT_FMA(exponent, CLT_K(LN_2), f + small);
    return CLT_FN(log_or_limit)(sum, CLT_LIBM(copysign)(usual, x));
}

CLT_INLINE CLT_T CLT_FN(log2)(CLT_T x) {
    CLT_T exponent;
    const CLT_T f = CLT_FN(log_fraction)(x, &exponent);
    const CLT_T small = CLT_FN(log_excess)(f, f * (CLT_K(LOG2_E_LOW) * CLT_K(LN_2)));
    return CLT_FN(log_or_limit)(x, exponent + CLT_FMA(f, CLT_K(LOG2_E), small * CLT_K(LOG2_E)));
}

CLT_INLINE CLT_T CLT_FN(log10)(CLT_T x) {
    CLT_T exponent;
    const CLT_T f = CLT_FN(log_fraction)(x, &exponent);
    const CLT_T tiny = CLT_FMA(f, CLT_K(LOG10_E_LOW), exponent * CLT_K(LOG10_2_LOW));
    const CLT_T small = CLT_FMA(CLT_FN(log_excess)(f, 0), CLT_K(LOG10_E), tiny);
    const CLT_T usual = CLT_FMA(exponent, CLT_K(LOG10_2), CLT_FMA(f, CLT_K(LOG10_E), small));
    return CLT_FN(log_or_limit)(x, usual);
}

CLT_INLINE CLT_T CLT_FN(erfc)(CLT_T x) {
    const CLT_T magnitude = CLT_FN(at_most)(CLT_LIBM(fabs)(x), CLT_OPAQUE(CLT_BY_TYPE(11, 28)));
    const CLT_T square = magnitude * magnitude;
    const CLT_T bell = CLT_FN(exp_of_sum)(-square, CLT_FMA(-magnitude, magnitude, square));
    const CLT_T slope = CLT_FN(erfc_series)(CLT_FN(divide)(magnitude - 3, magnitude + 3));
    const CLT_T tail = CLT_FN(divide)(bell, CLT_FMA(magnitude, slope, (CLT_T)1));
    return x < 0 ? 2 - tail : tail;
}

/* log(1 + exp(-|x|)), by which a smooth maximum exceeds the true one when they are x apart. */
CLT_INLINE CLT_T CLT_FN(smoothing)(CLT_T x) {
    const CLT_T decayed = CLT_FN(exp)(-CLT_LIBM(fabs)(x));
    return CLT_FMA(decayed * decayed, CLT_FN(log1p_series)(decayed), decayed);
}

/* The difference of two equal infinities would be NaN. */
CLT_INLINE CLT_T CLT_FN(logaddexp)(CLT_T a, CLT_T b) {
    return CLT_FN(at_least)(a, b) + CLT_FN(smoothing)(a == b ? (CLT_T)0 : a - b);
}

CLT_INLINE CLT_T CLT_FN(logsigmoid)(CLT_T x) {
    return CLT_FN(at_most)(x, CLT_OPAQUE(0)) - CLT_FN(smoothing)(x);
}

CLT_INLINE CLT_T CLT_FN(softplus)(CLT_T x, CLT_T beta, CLT_T threshold) {
    const CLT_T scaled = x * beta;
    const CLT_T smooth = CLT_FN(at_least)(scaled, CLT_OPAQUE(0)) + CLT_FN(smoothing)(scaled);
    const CLT_T unscaled = CLT_FN(divide)(smooth, beta);
    return scaled > threshold ? x : unscaled;
}

CLT_INLINE CLT_T CLT_FN(elu)(CLT_T x, CLT_T alpha, CLT_T input_scale) {
    const CLT_T curve = alpha * CLT_FN(expm1)(x * input_scale);
    return x > 0 ? x : curve;
}

/* tanh(log(1 + e)) is n / (n + 2), where n is e (e + 2). */
CLT_INLINE CLT_T CLT_FN(mish)(CLT_T x) {
    const CLT_T e = CLT_FN(exp)(CLT_FN(at_most)(x, CLT_OPAQUE(20)));
    const CLT_T n = CLT_FMA(e, e, e + e);
    return x * CLT_FN(divide)(n, n + 2);
}
