/* A little float64 arithmetic in integers, for a device that has no other. Each function takes the
 * bits of finite numbers, and rounds to nearest with ties to even, as IEEE 754 does. */
#ifndef CLT_CREATE_SOFT_FLOAT64_H
#define CLT_CREATE_SOFT_FLOAT64_H

#include "kernels/base/dialect.h"

#if !CLT_HAS_FLOAT64

#define CLT_F64_SIGN (1UL << 63)
enum {
    CLT_F64_FRACTION_BITS = 52,
    CLT_F64_BIAS = 1023,
    CLT_F32_FRACTION_BITS = 23,
    CLT_F32_BIAS = 127
};

/* A number's magnitude is its significand times 2 to the power of its exponent. */
CLT_INLINE ulong clt_soft_significand(ulong bits) {
    const ulong leading_one = 1UL << CLT_F64_FRACTION_BITS;
    const ulong magnitude = bits & ~CLT_F64_SIGN;
    return magnitude < leading_one ? magnitude : (magnitude & (leading_one - 1)) | leading_one;
}

CLT_INLINE int clt_soft_exponent(ulong bits) {
    const int biased = (int)((bits & ~CLT_F64_SIGN) >> CLT_F64_FRACTION_BITS);
    return max(biased, 1) - CLT_F64_BIAS - CLT_F64_FRACTION_BITS;
}

/* The result's lowest bit is sticky: it is set if any bit was lost, which is all that rounding
 * needs to know of those. */
CLT_INLINE ulong clt_shift_right_sticky(ulong bits, int distance) {
    const int shift = min(distance, 63);
    const ulong kept = bits >> shift;
    return kept | (ulong)(kept << shift != bits);
}

/* The bits of the float nearest to significand * 2^exponent, in the format that the last two
 * arguments describe. */
CLT_INLINE ulong clt_soft_round(ulong significand, int exponent, int fraction_bits, int bias) {
    if (significand == 0)
        return 0;
    const int zeros = (int)clz(significand);
    const int biased = exponent + 63 - zeros + bias;
    const int lost_to_denormal = max(1 - biased, 0);
    /* Two bits are kept below the result's last: one worth a half, and a sticky one. */
    const ulong guarded =
        clt_shift_right_sticky(significand << zeros, 63 - fraction_bits + lost_to_denormal - 2);
    const ulong rounded = (guarded + 1 + (guarded >> 2 & 1)) >> 2;
    /* The leading one adds 1 to the exponent's field, or 2 if rounding has carried. */
    const ulong bits = ((ulong)max(biased - 1, 0) << fraction_bits) + rounded;
    const ulong infinity = (ulong)(2 * bias + 1) << fraction_bits;
    return min(bits, infinity);
}

/* The count is below 2^53, and so is exact as a float64. */
CLT_INLINE ulong clt_soft_multiply(ulong count, ulong bits) {
    const ulong high = mul_hi(count, clt_soft_significand(bits));
    const ulong low = count * clt_soft_significand(bits);
    const int excess = 64 - (int)clz(high);
    const ulong product = high ? high << (64 - excess) | clt_shift_right_sticky(low, excess) : low;
    return (bits & CLT_F64_SIGN) | clt_soft_round(product, clt_soft_exponent(bits) + excess,
                                                  CLT_F64_FRACTION_BITS, CLT_F64_BIAS);
}

CLT_INLINE ulong clt_soft_add(ulong a, ulong b) {
    enum { GUARD_BITS = 10 }; /* as many as leave room for a carry */
    const bool is_a_larger = (a & ~CLT_F64_SIGN) > (b & ~CLT_F64_SIGN);
    const ulong larger = is_a_larger ? a : b;
    const ulong smaller = is_a_larger ? b : a;
    const int exponent = clt_soft_exponent(larger);
    const ulong major = clt_soft_significand(larger) << GUARD_BITS;
    const ulong minor = clt_shift_right_sticky(clt_soft_significand(smaller) << GUARD_BITS,
                                               exponent - clt_soft_exponent(smaller));
    const ulong sum = (a ^ b) & CLT_F64_SIGN ? major - minor : major + minor;
    const ulong sign = (sum ? larger : a & b) & CLT_F64_SIGN;
    return sign | clt_soft_round(sum, exponent - GUARD_BITS, CLT_F64_FRACTION_BITS, CLT_F64_BIAS);
}

/* This one also takes an infinity. */
CLT_INLINE float clt_soft_narrow(ulong bits) {
    const ulong magnitude = clt_soft_round(clt_soft_significand(bits), clt_soft_exponent(bits),
                                           CLT_F32_FRACTION_BITS, CLT_F32_BIAS);
    return as_float((uint)((bits & CLT_F64_SIGN) >> 32 | magnitude));
}

#endif

#endif
