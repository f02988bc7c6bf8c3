/* What the CPU forms of attention need before their templates. */
#ifndef CLT_ATTENTION_BLOCKS_CPU_H
#define CLT_ATTENTION_BLOCKS_CPU_H

#include "kernels/attention/pieces.h"
#include "kernels/matmul/tile_cpu.h"

/* Starts a loop that is to become whole vectors. A driver would otherwise choose narrower ones. */
#if !defined(__OPENCL_C_VERSION__) && !defined(__clang__)
#define CLT_IN_VECTORS _Pragma("omp simd")
#elif defined(__OPENCL_C_VERSION__) && defined(__AVX512F__)
#define CLT_IN_VECTORS \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(16) interleave_count(1)")
#else
#define CLT_IN_VECTORS CLT_VECTORIZE
#endif

/* Enough chains of one query to keep the multipliers busy. */
#define CLT_VALUE_VECTORS 8

/* A block of keys, which is short if it is the last. */
typedef struct {
    clt_i64 first;
    int count;
} clt_key_block;

CLT_INLINE clt_key_block clt_block_of_keys(clt_i64 first, clt_i64 end) {
    const clt_key_block block = {first, (int)clt_smaller(end - first, CLT_ATTENTION_BLOCK)};
    return block;
}

#endif
