/* Philox4x32-10, from Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3". It turns a
 * counter and a key into a block of four random words, and so needs no state. */
#ifndef CLT_RANDOM_PHILOX_H
#define CLT_RANDOM_PHILOX_H

#include "kernels/base/dtypes.h"

#define CLT_PHILOX_WORDS 4
#define CLT_PHILOX_ROUNDS 10

/* The key is the seed, and the high half of the counter is the offset. */
typedef struct {
    clt_u64 seed;
    clt_u64 offset;
} clt_random_stream;

/* What holds a word between rounds; only its low 32 bits count. Lanes that are as wide as the
 * products spare a vectorised loop its shuffles, but gcc multiplies them well only with AVX-512. */
#if CLT_LINE_VECTORS || (CLT_FOR_CPU && defined(__clang__))
typedef clt_u64 clt_philox_lane;
#else
typedef clt_u32 clt_philox_lane;
#endif

/* The block's number comes in halves, so that a loop can keep the high one constant. */
CLT_INLINE void clt_philox(clt_u32 *words, const clt_random_stream *stream, clt_u32 block_low,
                           clt_u32 block_high) {
    clt_philox_lane a = block_low;
    clt_philox_lane b = block_high;
    clt_philox_lane c = (clt_u32)stream->offset;
    clt_philox_lane d = (clt_u32)(stream->offset >> 32);
    CLT_UNROLL
    for (clt_u32 turn = 0; turn < CLT_PHILOX_ROUNDS; turn++) {
        const clt_u64 from_a = (clt_u64)(clt_u32)a * 0xD2511F53U;
        const clt_u64 from_c = (clt_u64)(clt_u32)c * 0xCD9E8D57U;
        a = (clt_philox_lane)(from_c >> 32) ^ b ^ ((clt_u32)stream->seed + turn * 0x9E3779B9U);
        b = (clt_philox_lane)from_c;
        c = (clt_philox_lane)(from_a >> 32) ^ d ^
            ((clt_u32)(stream->seed >> 32) + turn * 0xBB67AE85U);
        d = (clt_philox_lane)from_a;
    }
    words[0] = (clt_u32)a;
    words[1] = (clt_u32)b;
    words[2] = (clt_u32)c;
    words[3] = (clt_u32)d;
}

/* Scales the fraction of 64 bits that two words make to an integer below the limit. The product is
 * taken in halves, since no vector unit has the high half of a 64-bit one. */
CLT_INLINE clt_u64 clt_random_below(clt_u64 limit, clt_u32 low, clt_u32 high) {
    const clt_u32 limit_low = (clt_u32)limit;
    const clt_u32 limit_high = (clt_u32)(limit >> 32);
    const clt_u64 first = (clt_u64)high * limit_low + ((clt_u64)low * limit_low >> 32);
    const clt_u64 second = (clt_u64)low * limit_high + (clt_u32)first;
    return (clt_u64)high * limit_high + (first >> 32) + (second >> 32);
}

#endif
