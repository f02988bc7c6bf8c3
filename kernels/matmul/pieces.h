/* The sizes of the pieces that the tuned forms cut a product into, which their plans need too. */
#ifndef CLT_MATMUL_PIECES_H
#define CLT_MATMUL_PIECES_H

#include "kernels/matmul/product.h"

/* On a CPU. These are the same for every instruction set, since the host plans for a driver without
 * knowing which one that compiles for. Bytes are those of the wide type. */

#define CLT_GRANULE_BYTES 64 /* columns are shared out in multiples of this, the widest vector */
#define CLT_PANEL_BYTES 256  /* a row of a panel, which is a block of right's columns */
/* A panel has room after each row, so that whole vectors can be stored anywhere in the row. */
#define CLT_PANEL_STRIDE_BYTES (CLT_PANEL_BYTES + CLT_GRANULE_BYTES)
#define CLT_WHOLE_PANEL_BYTES ((clt_i64)CLT_PRODUCT_BLOCK * CLT_PANEL_STRIDE_BYTES)
#define CLT_RUN_BYTES (3L * CLT_GRANULE_BYTES) /* of a run of windows (windows_cpu_of.h) */
#define CLT_PANEL_RUNS_BYTES (CLT_PANEL_BYTES / 4 * CLT_RUN_BYTES)
#define CLT_MOST_PIECE_ROWS 576 /* whose totals fit in the scratch, beside a panel */
#define CLT_TILE_ROWS 6

#define CLT_FEW_ROWS 12
#define CLT_FEW_ROWS_BYTES 4096    /* the widest piece of a product that has few rows */
#define CLT_LONG_COLUMN_BYTES 4096 /* of such a product, that a processor prefetches by itself */

#define CLT_DEPTHWISE_CHANNELS 4  /* of a planar image, that are done together */
#define CLT_DEPTHWISE_PIXELS 8    /* of a channels-last image, that are done together */
#define CLT_PIXEL_PIECE_BYTES 832 /* the most channels of such an image in a piece */
#define CLT_DEPTHWISE_WINDOWS 256 /* the most in a piece */
#define CLT_DEPTHWISE_MASK_BYTES (64 << 10)

/* On a GPU. A quad is four neighbouring elements, which one instruction can move. */

#define CLT_GPU_TILE_QUADS 16 /* across the narrowest tile; a work-item has one of them */
#define CLT_GPU_TILE_COLUMNS (4 * CLT_GPU_TILE_QUADS)
#define CLT_GPU_FEW_ROWS 4

/* How a GPU reads right. */
#define CLT_RIGHT_BY_ROWS 0    /* quads of neighbouring columns */
#define CLT_RIGHT_BY_COLUMNS 1 /* quads of neighbouring k */
#define CLT_RIGHT_BY_WINDOWS 2

/* The flags say where each quad is dense and aligned. */
typedef struct {
    clt_product product;
    clt_i64 row_pieces, column_pieces;
    clt_i64 left_has_quads, right_has_quads, out_has_quads;
    clt_divider by_taps, by_taps_along_x;
} clt_product_tiles;

#endif
