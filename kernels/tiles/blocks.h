/* Copies 2-D blocks of elements on a CPU, for the host and for OpenCL's CPU devices. */
#ifndef CLT_TILES_BLOCKS_H
#define CLT_TILES_BLOCKS_H

#include "kernels/base/dtypes.h"
#include "kernels/base/prefetch.h"

#define CLT_LONG_RUN_BYTES 1024 /* A run this long pays for a call of memcpy. */

#ifdef __AVX__
#define CLT_CHUNK_BYTES 32
#define CLT_CHUNK_OF(word) \
    { word, word, word, word }
#else
#define CLT_CHUNK_BYTES 16
#define CLT_CHUNK_OF(word) \
    { word, word }
#endif

/* A chunk is what one vector instruction moves. clt_bytes holds one, at any address and whatever
 * the element type. */
typedef clt_u64 clt_bytes __attribute__((vector_size(CLT_CHUNK_BYTES), aligned(1), may_alias));
typedef clt_u64 clt_aligned_bytes __attribute__((vector_size(CLT_CHUNK_BYTES), may_alias));

/* Where a block's elements lie. Strides count elements. */
typedef struct {
    CLT_GLOBAL clt_u8 *start;
    clt_i64 column_stride;
    clt_i64 row_stride;
} clt_block;

CLT_INLINE void clt_copy_chunk(CLT_GLOBAL clt_u8 *to, CLT_GLOBAL const clt_u8 *from) {
    *(CLT_GLOBAL clt_bytes *)to = *(CLT_GLOBAL const clt_bytes *)from;
}

/* Copies a run of at least one chunk. The last chunk overlaps the one before, so there is no scalar
 * tail. */
CLT_INLINE void clt_copy_run(CLT_GLOBAL clt_u8 *to, CLT_GLOBAL const clt_u8 *from, clt_i64 bytes) {
#ifndef __OPENCL_C_VERSION__
    if (bytes >= CLT_LONG_RUN_BYTES) {
        __builtin_memcpy(to, from, (size_t)bytes);
        return;
    }
#endif
    const clt_i64 last = bytes - CLT_CHUNK_BYTES;
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; i < last; i += CLT_CHUNK_BYTES) {
        clt_copy_chunk(to + i, from + i);
        /* Without this, compilers turn the loop into a call of memcpy, which is too slow for short
         * runs. */
        __asm__("");
    }
    clt_copy_chunk(to + last, from + last);
}

typedef clt_u64 clt_word __attribute__((aligned(1), may_alias));

/* Copies fewer bytes than a cache line holds. Only one of the two loops runs: the first for less
 * than a word, and otherwise the second, whose last word overlaps the one before. */
CLT_NOINLINE void clt_copy_few(CLT_GLOBAL clt_u8 *to, CLT_GLOBAL const clt_u8 *from,
                               clt_i64 bytes) {
    const clt_i64 last = bytes - (clt_i64)sizeof(clt_word);
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; last < 0 && i < bytes; i++)
        to[i] = from[i];
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; last >= 0 && i < bytes; i += sizeof(clt_word)) {
        const clt_i64 at = clt_smaller(i, last);
        *(CLT_GLOBAL clt_word *)(to + at) = *(CLT_GLOBAL const clt_word *)(from + at);
    }
}

#define CLT_TAG u8
#include "kernels/tiles/blocks_of.h"
#undef CLT_TAG
#define CLT_TAG u16
#include "kernels/tiles/blocks_of.h"
#undef CLT_TAG
#define CLT_TAG u32
#include "kernels/tiles/blocks_of.h"
#undef CLT_TAG
#define CLT_TAG u64
#include "kernels/tiles/blocks_of.h"
#undef CLT_TAG

CLT_INLINE void clt_copy_block(clt_block to, clt_block from, clt_i64 columns, clt_i64 rows,
                               int item_size) {
    if (item_size == 1)
        clt_copy_block_u8(&to, &from, columns, rows);
    else if (item_size == 2)
        clt_copy_block_u16(&to, &from, columns, rows);
    else if (item_size == 4)
        clt_copy_block_u32(&to, &from, columns, rows);
    else
        clt_copy_block_u64(&to, &from, columns, rows);
}

#endif
