/* A CPU's register tile, for float32 and float64. It knows nothing of any op, so any form that
 * multiplies matrices can use it: CLT_WIDE_FN(multiply_strip) in tile_cpu_of.h is the way in. */
#ifndef CLT_MATMUL_TILE_CPU_H
#define CLT_MATMUL_TILE_CPU_H

#include "kernels/matmul/pieces.h"
#include "kernels/matmul/vectors_cpu.h"

/* With CLT_TILE_ROWS rows, the sums take three quarters of the registers. */
#define CLT_TILE_VECTORS (CLT_VECTOR_REGISTERS / 8)

#define CLT_SHORT_TILE_ROWS 4

/* The rows of the next strip, if this many are left. Two short tiles beat a tall and a short. */
CLT_INLINE int clt_rows_of_strip(clt_i64 rest) {
    if (rest > CLT_TILE_ROWS && rest <= 2L * CLT_SHORT_TILE_ROWS)
        return CLT_SHORT_TILE_ROWS;
    return (int)clt_smaller(rest, CLT_TILE_ROWS);
}

/* Memory that will be needed later, which a tile asks for a little at a time as it works: one run
 * of CLT_LOOKAHEAD_BYTES for every CLT_LOOKAHEAD_DEPTH of its depth. An address of 0 is none. */
#define CLT_LOOKAHEAD_BYTES 256
#define CLT_LOOKAHEAD_DEPTH 4
typedef struct {
    size_t address;
    size_t stride; /* in bytes, from one run to the next */
} clt_lookahead;

#define CLT_TAG f32
#include "kernels/matmul/tile_cpu_of.h"
#undef CLT_TAG

#if CLT_HAS_FLOAT64
#define CLT_TAG f64
#include "kernels/matmul/tile_cpu_of.h"
#undef CLT_TAG
#endif

#endif
