/* Template: the transcendental functions of one float type. They use only correctly rounded
 * operations, so every device gives the same bits, and have no branches, so loops of them
 * vectorise. docs/semantics.md has their errors. */

/* CLT_K names this type's version of a constant in polynomials.h. CLT_BY_TYPE chooses between a
 * number for float32 and one for float64. */
#define CLT_K(name) CLT_PASTE(CLT_##name##_, CLT_TAG)
#define CLT_BY_TYPE(for_f32, for_f64) ((CLT_T)(sizeof(CLT_T) == 4 ? (for_f32) : (for_f64)))
#define CLT_FMA CLT_FN(fma)

#define CLT_BIAS ((CLT_UNSIGNED)(sizeof(CLT_T) == 4 ? 127 : 1023))
#define CLT_UNIT ((CLT_UNSIGNED)1 << CLT_FRACTION_BITS)
#define CLT_SIGN_SHIFT (8 * (int)sizeof(CLT_T) - 1)
/* Adding this rounds a small number to an integer, which the sum's low bits then hold. */
#define CLT_SHIFTER ((CLT_T)1.5f * (CLT_T)CLT_UNIT)

/* Horner's rule in x * x over pairs of terms, which halves the chain of dependent steps. */
#define CLT_POLYNOMIAL(function, coefficients)                             \
    CLT_INLINE CLT_T function(CLT_T x) {                                   \
        const CLT_T terms[] = {coefficients};                              \
        const size_t count = sizeof terms / sizeof *terms;                 \
        CLT_T sum = count % 2 ? terms[0] : CLT_FMA(terms[0], x, terms[1]); \
        CLT_UNROLL                                                         \
        for (size_t i = 2 - count % 2; i < count; i += 2)                  \
            sum = CLT_FMA(sum, x * x, CLT_FMA(terms[i], x, terms[i + 1])); \
        return sum;                                                        \
    }
CLT_POLYNOMIAL(CLT_FN(exp_series), CLT_K(EXP))
CLT_POLYNOMIAL(CLT_FN(log_series), CLT_K(LOG))
CLT_POLYNOMIAL(CLT_FN(sin_series), CLT_K(SIN))
CLT_POLYNOMIAL(CLT_FN(cos_series), CLT_K(COS))
CLT_POLYNOMIAL(CLT_FN(erf_series), CLT_K(ERF))

/* These three clamps return a NaN unchanged. */
CLT_INLINE CLT_T CLT_FN(at_most)(CLT_T x, CLT_T limit) {
    return limit < x ? limit : x;
}

CLT_INLINE CLT_T CLT_FN(at_least)(CLT_T x, CLT_T limit) {
    return limit > x ? limit : x;
}

CLT_INLINE CLT_T CLT_FN(within)(CLT_T x, CLT_T least, CLT_T most) {
    return CLT_FN(at_most)(CLT_FN(at_least)(x, CLT_OPAQUE(least)), CLT_OPAQUE(most));
}

/* Returns the integer k nearest to x / log(2), so that 2^k is near exp(x). The low bits of
 * *exponent hold k + 2 * CLT_BIAS. */
CLT_INLINE CLT_T CLT_FN(nearest_power_of_two)(CLT_T x, CLT_UNSIGNED *exponent) {
    const CLT_T shifter = CLT_SHIFTER + (CLT_T)(2 * CLT_BIAS);
    const CLT_T shifted = CLT_FMA(x, CLT_K(LOG2_E), shifter);
    *exponent = CLT_FN(bits_of)(shifted);
    return shifted - shifter;
}

/* exp(x) is *scale * (1 + the result), for an x that leaves the scale 0, normal or infinite. */
CLT_INLINE CLT_T CLT_FN(exp_fraction)(CLT_T x, CLT_T *scale) {
    CLT_UNSIGNED exponent;
    const CLT_T k = CLT_FN(nearest_power_of_two)(x, &exponent);
    const CLT_T r = CLT_FMA(k, -CLT_K(LN_2_LOW), CLT_FMA(k, -CLT_K(LN_2), x));
    *scale = CLT_FN(from_bits)((exponent - CLT_BIAS) << CLT_FRACTION_BITS);
    return CLT_FMA(r * r, CLT_FN(exp_series)(r), r);
}

CLT_INLINE CLT_T CLT_FN(exp_minus_one)(CLT_T x) {
    CLT_T scale;
    const CLT_T fraction = CLT_FN(exp_fraction)(x, &scale);
    return CLT_FMA(fraction, scale, scale - 1);
}

/* Returns exp(high + low) * 2^k, with k as nearest_power_of_two leaves it in `exponent`. It
 * multiplies by 2^k in two halves, because 2^k alone is not a normal number when the result is near
 * infinity or denormal. */
CLT_INLINE CLT_T CLT_FN(exp_of_reduced)(CLT_T high, CLT_T low, CLT_UNSIGNED exponent) {
    const CLT_T r = high + low;
    const CLT_T fraction = high + CLT_FMA(r * r, CLT_FN(exp_series)(r), low);
    const CLT_T first = CLT_FN(from_bits)((exponent >> 1) << CLT_FRACTION_BITS);
    const CLT_T second = CLT_FN(from_bits)((exponent - (exponent >> 1)) << CLT_FRACTION_BITS);
    return CLT_FMA(fraction, first, first) * second;
}

/* Returns exp(x + tail), for a small tail. */
CLT_INLINE CLT_T CLT_FN(exp_of_sum)(CLT_T x, CLT_T tail) {
    x = CLT_FN(within)(x, CLT_BY_TYPE(-105, -747), CLT_BY_TYPE(90, 711));
    CLT_UNSIGNED exponent;
    const CLT_T k = CLT_FN(nearest_power_of_two)(x, &exponent);
    return CLT_FN(exp_of_reduced)(CLT_FMA(k, -CLT_K(LN_2), x), CLT_FMA(k, -CLT_K(LN_2_LOW), tail),
                                  exponent);
}

CLT_INLINE CLT_T CLT_FN(exp)(CLT_T x) {
    /* Adding -0 changes no number, not even a zero, so the compiler drops the addition. */
    return CLT_FN(exp_of_sum)(x, -(CLT_T)0);
}

CLT_INLINE CLT_UNSIGNED CLT_FN(mask_of)(bool condition) {
    return 0 - (CLT_UNSIGNED)condition;
}

/* In place of a ?: whose result goes into a long calculation, which gcc would repeat for each side.
 */
CLT_INLINE CLT_T CLT_FN(blend)(bool condition, CLT_T if_true, CLT_T if_false) {
    const CLT_UNSIGNED mask = CLT_FN(mask_of)(condition);
    return CLT_FN(from_bits)((CLT_FN(bits_of)(if_true) & mask) |
                             (CLT_FN(bits_of)(if_false) & ~mask));
}

/* The positive normal number with these bits is 2^*exponent * (1 + the result), with 1 + the result
 * within a factor of the root of two from 1. The bits' exponent may have wrapped below 0. */
CLT_INLINE CLT_T CLT_FN(log_fraction_of_bits)(CLT_UNSIGNED bits, CLT_T *exponent) {
    const CLT_UNSIGNED root_half = CLT_FN(bits_of)(CLT_K(ROOT_HALF));
    bits += 2 * CLT_BIAS * CLT_UNIT - root_half;
    *exponent = CLT_FN(from_bits)((bits >> CLT_FRACTION_BITS) | CLT_FN(bits_of)(CLT_SHIFTER)) -
                (CLT_SHIFTER + (CLT_T)(2 * CLT_BIAS));
    return CLT_FN(from_bits)((bits & (CLT_UNIT - 1)) + root_half) - 1;
}

/* The same for any positive finite x. */
CLT_INLINE CLT_T CLT_FN(log_fraction)(CLT_T x, CLT_T *exponent) {
    const CLT_UNSIGNED bits = CLT_FN(bits_of)(x);
    const CLT_UNSIGNED normalised =
        CLT_FN(bits_of)(x * (CLT_T)CLT_UNIT) - CLT_FRACTION_BITS * CLT_UNIT;
    return CLT_FN(log_fraction_of_bits)(x < CLT_FN(from_bits)(CLT_UNIT) ? normalised : bits,
                                        exponent);
}

/* Returns `usual`, the computed logarithm, if x is positive and finite. Otherwise it returns the
 * infinity or NaN that log(x) must be. */
CLT_INLINE CLT_T CLT_FN(log_or_limit)(CLT_T x, CLT_T usual) {
    const CLT_T not_positive = x == 0 ? (CLT_T)-INFINITY : (CLT_T)NAN;
    const CLT_T positive = x == INFINITY ? x : usual;
    return x > 0 ? positive : not_positive;
}

/* Returns log(1 + f) - f + tail, for an f from log_fraction and a small tail. */
CLT_INLINE CLT_T CLT_FN(log_excess)(CLT_T f, CLT_T tail) {
    const CLT_T s = CLT_FN(divide)(f, f + 2);
    const CLT_T z = s * s;
    const CLT_T rest = z * CLT_FMA(z, CLT_FN(log_series)(z), CLT_K(TWO_THIRDS));
    /* 2 s is f - s f, which keeps the exact f as the leading term. */
    return CLT_FMA(s, rest - f, tail);
}

CLT_INLINE CLT_T CLT_FN(log)(CLT_T x) {
    CLT_T exponent;
    const CLT_T f = CLT_FN(log_fraction)(x, &exponent);
    const CLT_T small = CLT_FN(log_excess)(f, exponent * CLT_K(LN_2_LOW));
    return CLT_FN(log_or_limit)(x, CLT_FMA(exponent, CLT_K(LN_2), f + small));
}

/* A number with twice the precision, as the sum of two. A GPU's kernel works on several elements in
 * an unrolled loop, where Mesa 25.0 miscompiles copies of a struct, so there it is a vector. */
#if CLT_FOR_CPU
typedef struct {
    CLT_T lo;
    CLT_T hi;
} CLT_FN(pair);
#elif CLT_FRACTION_BITS == 52
typedef double2 CLT_FN(pair);
#else
typedef float2 CLT_FN(pair);
#endif

CLT_INLINE CLT_FN(pair) CLT_FN(make_pair)(CLT_T high, CLT_T low) {
    CLT_FN(pair) pair;
    pair.hi = high;
    pair.lo = low;
    return pair;
}

/* Returns a + b and its rounding error (Dekker's Fast2Sum). `a` must be 0, or at least as large as
 * b. */
CLT_INLINE CLT_FN(pair) CLT_FN(exact_sum)(CLT_T a, CLT_T b) {
    const CLT_T high = a + b;
    return CLT_FN(make_pair)(high, a - high + b);
}

/* Adds two pairs. a.hi must be 0, or at least as large as b.hi. */
CLT_INLINE CLT_FN(pair) CLT_FN(pair_sum)(CLT_FN(pair) a, CLT_FN(pair) b) {
    CLT_FN(pair) sum = CLT_FN(exact_sum)(a.hi, b.hi);
    sum.lo += a.lo + b.lo;
    return sum;
}

CLT_INLINE CLT_FN(pair) CLT_FN(pair_product)(CLT_T a, CLT_T a_low, CLT_FN(pair) b) {
    const CLT_T high = a * b.hi;
    return CLT_FN(make_pair)(high, CLT_FMA(a, b.lo, CLT_FMA(a_low, b.hi, CLT_FMA(a, b.hi, -high))));
}

/* (log((1 + s) / (1 - s)) - 2 s) / s^3, given z = s^2. float64's wider range lets pow magnify its
 * error eight times as much, so there the second term needs twice the precision too. */
#if CLT_FRACTION_BITS == 52
CLT_POLYNOMIAL(CLT_FN(precise_log_series), CLT_K(PRECISE_LOG))

CLT_INLINE CLT_FN(pair) CLT_FN(cubic_factor)(CLT_FN(pair) z) {
    const CLT_FN(pair) two_thirds = CLT_FN(make_pair)(CLT_K(TWO_THIRDS), CLT_K(TWO_THIRDS_LOW));
    const CLT_T rest = CLT_FMA(z.hi, CLT_FN(precise_log_series)(z.hi), CLT_K(TWO_FIFTHS_LOW));
    const CLT_FN(pair) slope = CLT_FN(exact_sum)(CLT_K(TWO_FIFTHS), rest);
    return CLT_FN(pair_sum)(two_thirds, CLT_FN(pair_product)(z.hi, z.lo, slope));
}
#else
CLT_INLINE CLT_FN(pair) CLT_FN(cubic_factor)(CLT_FN(pair) z) {
    const CLT_T rest = CLT_FMA(z.hi, CLT_FN(log_series)(z.hi), CLT_K(TWO_THIRDS_LOW));
    return CLT_FN(exact_sum)(CLT_K(TWO_THIRDS), rest);
}
#endif

/* Returns log(x) with twice the precision, because pow magnifies the logarithm's error several
 * hundred times. */
CLT_INLINE CLT_FN(pair) CLT_FN(precise_log)(CLT_T x) {
    CLT_T exponent;
    const CLT_T f = CLT_FN(log_fraction)(x, &exponent);
    const CLT_T inverse = CLT_FN(divide)(1, f + 2);
    const CLT_T rough = f * inverse;
    const CLT_FN(pair) s = CLT_FN(make_pair)(rough, CLT_FMA(-rough, f, f - 2 * rough) * inverse);
    const CLT_FN(pair) z = CLT_FN(pair_product)(s.hi, s.lo, s);
    const CLT_FN(pair) factor = CLT_FN(cubic_factor)(z);
    const CLT_FN(pair) cubic =
        CLT_FN(pair_product)(factor.hi, factor.lo, CLT_FN(pair_product)(s.hi, s.lo, z));
    const CLT_FN(pair) linear = CLT_FN(make_pair)(2 * s.hi, 2 * s.lo);
    const CLT_FN(pair) ln_2 = CLT_FN(make_pair)(CLT_K(LN_2), CLT_K(LN_2_LOW));
    return CLT_FN(pair_sum)(CLT_FN(pair_product)(exponent, 0, ln_2),
                            CLT_FN(pair_sum)(linear, cubic));
}

/* Computes exp(y * log|x|), and then applies the special cases of C's pow. */
CLT_INLINE CLT_T CLT_FN(pow)(CLT_T x, CLT_T y) {
    const CLT_T base = CLT_LIBM(fabs)(x);
    CLT_FN(pair) logarithm = CLT_FN(precise_log)(base);
    logarithm.hi = CLT_FN(log_or_limit)(base, logarithm.hi);
    const CLT_FN(pair) power = CLT_FN(pair_product)(y, 0, logarithm);
    const CLT_T tail = CLT_LIBM(fabs)(power.hi) < 1000 ? power.lo : (CLT_T)0;
    const CLT_T computed = CLT_FN(exp_of_sum)(power.hi, tail);
    const CLT_T magnitude = (((base == 1) & (y == y)) | (x == 1) | (y == 0)) ? (CLT_T)1 : computed;

    const CLT_T odd_or_even =
        CLT_LIBM(floor)(y * 0.5f) * 2 == y ? magnitude : CLT_LIBM(copysign)(magnitude, x);
    const CLT_T fractional = ((x < 0) & (x > -INFINITY)) ? (CLT_T)NAN : magnitude;
    return CLT_LIBM(floor)(y) == y ? odd_or_even : fractional;
}

/* sin(r + quarters * pi / 2), for r within pi / 4. Only the low two bits of quarters count. */
CLT_INLINE CLT_T CLT_FN(sin_of_reduced)(CLT_T r, CLT_UNSIGNED quarters) {
    const CLT_T z = r * r;
    const CLT_UNSIGNED sine = CLT_FN(bits_of)(CLT_FMA(r * z, CLT_FN(sin_series)(z), r));
    const CLT_UNSIGNED cosine = CLT_FN(bits_of)(CLT_FMA(z, CLT_FN(cos_series)(z), (CLT_T)1));
    /* An odd count of quarter turns takes the cosine, by a mask, and the next bit flips the
     * sign. */
    const CLT_UNSIGNED chosen = sine ^ ((sine ^ cosine) & (0 - (quarters & 1)));
    return CLT_FN(from_bits)(chosen ^ ((quarters >> 1) << CLT_SIGN_SHIFT));
}

/* An x >= 0 is the result + *quarters * pi / 2. Three parts of pi reduce all but a huge x. */
CLT_INLINE CLT_T CLT_FN(reduce_angle_fast)(CLT_T x, CLT_UNSIGNED *quarters, clt_u32 *unsure) {
    const CLT_T shifted = CLT_FMA(x, CLT_K(TWO_OVER_PI), CLT_SHIFTER);
    const CLT_T k = shifted - CLT_SHIFTER;
    const CLT_T rough = CLT_FMA(k, -CLT_K(HALF_PI_LOW), CLT_FMA(k, -CLT_K(HALF_PI), x));
    *unsure |= (x >= CLT_BY_TYPE(0x1p17f, 0x1p45f)) & (x < INFINITY);
    *quarters = CLT_FN(bits_of)(shifted);
    return CLT_FMA(k, -CLT_K(HALF_PI_LOWEST), rough);
}

CLT_INLINE CLT_T CLT_FN(reduce_angle)(CLT_T x, CLT_UNSIGNED *quarters) {
    clt_u32 huge = 0;
    const CLT_T usual = CLT_FN(reduce_angle_fast)(x, quarters, &huge);
    if (!huge)
        return usual;
    const CLT_UNSIGNED bits = CLT_FN(bits_of)(x);
    const clt_turns turns =
        clt_quarter_turns((bits & (CLT_UNIT - 1)) | CLT_UNIT,
                          (int)(bits >> CLT_FRACTION_BITS) - (int)CLT_BIAS - CLT_FRACTION_BITS);
    const CLT_T high = (CLT_T)turns.high;
    const CLT_T low =
        CLT_FMA((CLT_T)turns.low, (CLT_T)0x1p-64f, (CLT_T)(turns.high - (clt_i64)high));
    const CLT_T r =
        CLT_FMA(high, CLT_K(HALF_PI), CLT_FMA(high, CLT_K(HALF_PI_LOW), low * CLT_K(HALF_PI)));
    *quarters = turns.whole;
    return r * 0x1p-62f;
}

/* sin(x + shift * pi / 2), for x >= 0. */
CLT_INLINE CLT_T CLT_FN(shifted_sin_fast)(CLT_T x, CLT_UNSIGNED shift, clt_u32 *unsure) {
    CLT_UNSIGNED quarters;
    const CLT_T r = CLT_FN(reduce_angle_fast)(x, &quarters, unsure);
    return CLT_FN(sin_of_reduced)(r, quarters + shift);
}

CLT_NOINLINE CLT_T CLT_FN(shifted_sin)(CLT_T x, CLT_UNSIGNED shift) {
    CLT_UNSIGNED quarters;
    const CLT_T r = CLT_FN(reduce_angle)(x, &quarters);
    return CLT_FN(sin_of_reduced)(r, quarters + shift);
}

/* Returns the quarter turns that stand for x's sign, since sin(-x) is sin(x + pi). */
CLT_INLINE CLT_UNSIGNED CLT_FN(quarters_of_sign)(CLT_T x) {
    return 2 * (CLT_FN(bits_of)(x) >> CLT_SIGN_SHIFT);
}

CLT_INLINE CLT_T CLT_FN(sin_fast)(CLT_T x, CLT_UNUSED bool thorough, clt_u32 *unsure) {
    return CLT_FN(shifted_sin_fast)(CLT_LIBM(fabs)(x), CLT_FN(quarters_of_sign)(x), unsure);
}

CLT_INLINE CLT_T CLT_FN(sin)(CLT_T x) {
    return CLT_FN(shifted_sin)(CLT_LIBM(fabs)(x), CLT_FN(quarters_of_sign)(x));
}

CLT_INLINE CLT_T CLT_FN(cos_fast)(CLT_T x, CLT_UNUSED bool thorough, clt_u32 *unsure) {
    return CLT_FN(shifted_sin_fast)(CLT_LIBM(fabs)(x), 1, unsure);
}

CLT_INLINE CLT_T CLT_FN(cos)(CLT_T x) {
    return CLT_FN(shifted_sin)(CLT_LIBM(fabs)(x), 1);
}

CLT_INLINE CLT_T CLT_FN(tanh)(CLT_T x) {
    const CLT_T magnitude = CLT_FN(at_most)(CLT_LIBM(fabs)(x), CLT_OPAQUE(CLT_BY_TYPE(10, 20)));
    const CLT_T grown = CLT_FN(exp_minus_one)(magnitude + magnitude);
    return CLT_LIBM(copysign)(CLT_FN(divide)(grown, grown + 2), x);
}

CLT_INLINE CLT_T CLT_FN(erf)(CLT_T x) {
    const CLT_T magnitude = CLT_FN(at_most)(CLT_LIBM(fabs)(x), CLT_OPAQUE(CLT_BY_TYPE(4, 6)));
    const CLT_T log_of_rest = CLT_FMA(magnitude, CLT_FN(erf_series)(magnitude), -magnitude);
    return CLT_LIBM(copysign)(CLT_FN(exp_minus_one)(log_of_rest), x);
}

/* Returns numerator / (1 + exp(-x)), which rounds once less than a product with the sigmoid
 * would. */
CLT_INLINE CLT_T CLT_FN(times_sigmoid)(CLT_T numerator, CLT_T x) {
    const CLT_T limit = CLT_BY_TYPE(88, 709);
    CLT_T scale;
    const CLT_T fraction = CLT_FN(exp_fraction)(-CLT_FN(within)(x, -limit - 1, limit), &scale);
    return CLT_FN(divide)(numerator, CLT_FMA(fraction + 1, scale, (CLT_T)1));
}

CLT_INLINE CLT_T CLT_FN(sigmoid)(CLT_T x) {
    return CLT_FN(times_sigmoid)(1, x);
}

CLT_INLINE CLT_T CLT_FN(silu)(CLT_T x) {
    return CLT_FN(times_sigmoid)(x, x);
}

CLT_INLINE CLT_T CLT_FN(gelu)(CLT_T x) {
    return x * 0.5f * (1 + CLT_FN(erf)(x * CLT_K(ROOT_HALF)));
}

/* The usual formula has the factor (1 + tanh(u)) / 2, which equals sigmoid(2 u). */
CLT_INLINE CLT_T CLT_FN(gelu_tanh)(CLT_T x) {
    return CLT_FN(times_sigmoid)(x, x * CLT_FMA(x * x, CLT_K(GELU_CUBIC), CLT_K(GELU_LINEAR)));
}
