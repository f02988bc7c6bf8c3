/* How a CPU cuts an elementwise plan into tiles. host/program/tiling.c chooses it; tiles.h follows
 * it. */
#ifndef CLT_TILES_TILING_H
#define CLT_TILES_TILING_H

#include "kernels/base/dialect.h"

#define CLT_TILE_MAX_RANK 16

/* One worker's tile buffers fit in this many bytes. */
#define CLT_TILE_SCRATCH_BYTES (64 << 10)

enum {
    CLT_STORE_DIRECT,   /* loops write a dense output themselves */
    CLT_STORE_BUFFERED, /* the output is an input, which a repair or a step may still need */
    CLT_STORE_STREAMED  /* the output has unit stride and would not stay in the cache */
};

typedef struct {
    clt_i64 columns;
    clt_i64 rows;
    clt_i64 count;      /* of tiles */
    clt_i64 capacity;   /* elements in a buffer; keeps every buffer on a cache line */
    clt_u16 prefetched; /* a bit for each operand that comes from beyond the cache */
    clt_i16 lead;       /* how far along lead_dim to prefetch */
    clt_u8 lead_dim;
    clt_u8 store;
    clt_u8 rows_first; /* tiles go down dim 1 before they move along dim 0 */
} clt_tiling;

#endif
