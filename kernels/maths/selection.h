/* How max-pool and the reductions choose among the values of each dtype T.
 *
 *   clt_lowest_T()            what padding holds
 *   clt_beats_T(v, best)      1 if a later tap replaces the best so far: it is greater, or a NaN
 *   clt_choose_T(flag, a, b)  a if flag is 1, else b
 *   clt_first_max_T(a, b, c)  the best of three taps, except that it may be any NaN
 *   clt_is_minus_zero_T(v)    1 for the only value that ties with a different one
 *
 * Flags are integers and choices are masks, because gcc does not vectorise the obvious forms. */
#ifndef CLT_MATHS_SELECTION_H
#define CLT_MATHS_SELECTION_H

#include "kernels/base/dtypes.h"

/* Tells whether either argument is NaN. The builtin is one instruction on a CPU. */
#if CLT_FOR_CPU
#define CLT_UNORDERED(a, b) __builtin_isunordered(a, b)
#else
#define CLT_UNORDERED(a, b) isunordered(a, b)
#endif

/* Gives a if flag is 1, and b if it is 0. The negated flag is a mask of all ones or all zeros. */
#define CLT_CHOOSE_BITS(type, flag, a, b) ((type)((b) ^ (((a) ^ (b)) & (type)(0 - (type)(flag)))))

#define CLT_INTEGER_ORDER(tag, lowest)                                                \
    CLT_INLINE clt_##tag clt_lowest_##tag(void) {                                     \
        return lowest;                                                                \
    }                                                                                 \
    CLT_INLINE int clt_beats_##tag(clt_##tag v, clt_##tag best) {                     \
        return v > best;                                                              \
    }                                                                                 \
    CLT_INLINE clt_##tag clt_choose_##tag(int flag, clt_##tag a, clt_##tag b) {       \
        return CLT_CHOOSE_BITS(clt_##tag, flag, a, b);                                \
    }                                                                                 \
    CLT_INLINE clt_##tag clt_first_max_##tag(clt_##tag a, clt_##tag b, clt_##tag c) { \
        const clt_##tag ab = b > a ? b : a;                                           \
        return c > ab ? c : ab;                                                       \
    }                                                                                 \
    CLT_INLINE int clt_is_minus_zero_##tag(clt_##tag v) {                             \
        (void)v;                                                                      \
        return 0;                                                                     \
    }

/* In first_max, a NaN in b or c sets every bit of the result, which makes it a NaN in one
 * instruction fewer than a selection would. */
#define CLT_FLOAT_ORDER(tag, bits)                                                            \
    CLT_INLINE clt_##tag clt_lowest_##tag(void) {                                             \
        return -INFINITY;                                                                     \
    }                                                                                         \
    CLT_INLINE int clt_beats_##tag(clt_##tag v, clt_##tag best) {                             \
        return (v > best) | (v != v);                                                         \
    }                                                                                         \
    CLT_INLINE clt_##tag clt_choose_##tag(int flag, clt_##tag a, clt_##tag b) {               \
        return clt_from_bits_##tag(                                                           \
            CLT_CHOOSE_BITS(bits, flag, clt_bits_of_##tag(a), clt_bits_of_##tag(b)));         \
    }                                                                                         \
    CLT_INLINE clt_##tag clt_first_max_##tag(clt_##tag a, clt_##tag b, clt_##tag c) {         \
        const clt_##tag ab = b > a ? b : a;                                                   \
        const clt_##tag abc = c > ab ? c : ab;                                                \
        return clt_from_bits_##tag(clt_bits_of_##tag(abc) | (0 - (bits)CLT_UNORDERED(b, c))); \
    }                                                                                         \
    CLT_INLINE int clt_is_minus_zero_##tag(clt_##tag v) {                                     \
        return clt_bits_of_##tag(v) == (bits)1 << (8 * sizeof v - 1);                         \
    }

/* Returns a 16-bit float's place in the order, where both zeros are 0 and every NaN is at the
 * top. */
CLT_INLINE clt_i16 clt_half_rank(clt_u16 x, clt_i16 infinity) {
    const clt_i16 magnitude = (clt_i16)(x & 0x7fff);
    const clt_i16 negative = (clt_i16)((clt_i16)x >> 15);
    const clt_i16 rank = (clt_i16)((magnitude ^ negative) - negative);
    /* This is the highest int16 for a NaN, whose magnitude exceeds infinity's, and else the
     * lowest. */
    const clt_i16 least = (clt_i16)(((clt_i16)(infinity - magnitude) >> 15) ^ -0x8000);
    return (clt_i16)(rank > least ? rank : least);
}

#define CLT_HALF_ORDER(tag, infinity)                                                 \
    CLT_INLINE clt_##tag clt_lowest_##tag(void) {                                     \
        return 0x8000 | (infinity);                                                   \
    }                                                                                 \
    CLT_INLINE int clt_beats_##tag(clt_##tag v, clt_##tag best) {                     \
        const clt_i16 rank = clt_half_rank(v, infinity);                              \
        return (rank > clt_half_rank(best, infinity)) | (rank == 0x7fff);             \
    }                                                                                 \
    CLT_INLINE clt_##tag clt_choose_##tag(int flag, clt_##tag a, clt_##tag b) {       \
        return clt_choose_u16(flag, a, b);                                            \
    }                                                                                 \
    CLT_INLINE clt_##tag clt_first_max_##tag(clt_##tag a, clt_##tag b, clt_##tag c) { \
        const clt_i16 rank_a = clt_half_rank(a, infinity);                            \
        const clt_i16 rank_b = clt_half_rank(b, infinity);                            \
        const clt_i16 rank_ab = clt_first_max_i16(rank_a, rank_a, rank_b);            \
        return clt_choose_u16(clt_half_rank(c, infinity) > rank_ab, c,                \
                              clt_choose_u16(rank_b > rank_a, b, a));                 \
    }                                                                                 \
    CLT_INLINE int clt_is_minus_zero_##tag(clt_##tag v) {                             \
        return v == 0x8000;                                                           \
    }

CLT_INTEGER_ORDER(u8, 0)
CLT_INTEGER_ORDER(u16, 0)
CLT_INTEGER_ORDER(u32, 0)
CLT_INTEGER_ORDER(u64, 0)
CLT_INTEGER_ORDER(i8, -0x80)
CLT_INTEGER_ORDER(i16, -0x8000)
CLT_INTEGER_ORDER(i32, -0x7fffffff - 1)
CLT_INTEGER_ORDER(i64, -0x7fffffffffffffffL - 1)
CLT_HALF_ORDER(f16, 0x7c00)
CLT_HALF_ORDER(bf16, 0x7f80)
CLT_FLOAT_ORDER(f32, clt_u32)
CLT_IF_FLOAT64(CLT_FLOAT_ORDER(f64, clt_u64))

#endif
