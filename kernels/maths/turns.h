/* Reduces a huge angle exactly, in integers (Payne and Hanek's method). */
#ifndef CLT_MATHS_TURNS_H
#define CLT_MATHS_TURNS_H

#include "kernels/base/dialect.h"
#include "kernels/maths/polynomials.h"

/* An angle of whole + (high + low / 2^64) / 2^62 quarter turns, with any full turns left out. */
typedef struct {
    clt_u32 whole;
    clt_i64 high;
    clt_i64 low;
} clt_turns;

CLT_CONSTANT clt_u64 clt_two_over_pi[] = {CLT_TWO_OVER_PI_WORDS};

/* Returns 64 bits of 2 / pi, from this bit on. The right shift is in two parts, because one shift
 * by 64 would be undefined. */
CLT_INLINE clt_u64 clt_two_over_pi_from(int bit) {
    const int shift = bit % 64;
    return clt_two_over_pi[bit / 64] << shift | clt_two_over_pi[bit / 64 + 1] >> 1 >> (63 - shift);
}

/* Converts the angle significand * 2^exponent to quarter turns. It skips the leading bits of 2 /
 * pi, which would only add full turns. */
CLT_INLINE clt_turns clt_quarter_turns(clt_u64 significand, int exponent) {
    const clt_u64 first = clt_two_over_pi_from(exponent + 62);
    const clt_u64 second = clt_two_over_pi_from(exponent + 62 + 64);
    const clt_u64 third = clt_two_over_pi_from(exponent + 62 + 128);
    const clt_u64 low = significand * second + clt_multiply_high_64(significand, third);
    const clt_u64 carries = (low < significand * second) + (low >> 63);
    const clt_u64 high = significand * first + clt_multiply_high_64(significand, second) + carries;
    const clt_u64 whole = (high + ((clt_u64)1 << 61)) >> 62;
    const clt_turns turns = {(clt_u32)whole, (clt_i64)(high - (whole << 62)), (clt_i64)low};
    return turns;
}

#endif
