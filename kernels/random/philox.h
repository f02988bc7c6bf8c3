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

/* The block's number comes in halves, so that a vectorised loop needs only 32-bit lanes. */
CLT_INLINE void clt_philox(clt_u32 *words, const clt_random_stream *stream, clt_u32 block_low,
                           clt_u32 block_high) {
    clt_u32 a = block_low;
    clt_u32 b = block_high;
    clt_u32 c = (clt_u32)stream->offset;
    clt_u32 d = (clt_u32)(stream->offset >> 32);
    CLT_UNROLL
    for (clt_u32 turn = 0; turn < CLT_PHILOX_ROUNDS; turn++) {
        const clt_u64 from_a = (clt_u64)a * 0xD2511F53U;
        const clt_u64 from_c = (clt_u64)c * 0xCD9E8D57U;
        a = (clt_u32)(from_c >> 32) ^ b ^ ((clt_u32)stream->seed + turn * 0x9E3779B9U);
        b = (clt_u32)from_c;
        c = (clt_u32)(from_a >> 32) ^ d ^ ((clt_u32)(stream->seed >> 32) + turn * 0xBB67AE85U);
        d = (clt_u32)from_a;
    }
    words[0] = a;
    words[1] = b;
    words[2] = c;
    words[3] = d;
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
