/* The pieces that the forms cut attention into, which their plans need too. */
#ifndef CLT_ATTENTION_PIECES_H
#define CLT_ATTENTION_PIECES_H

#include "kernels/attention/attention.h"
#include "kernels/matmul/pieces.h"

#define CLT_REFERENCE_COLUMNS 64 /* of one query, in an item of the reference form */

/* On a CPU. A band is the queries that lie side by side in a register tile's vectors. Its rows in
 * the scratch are its queries' elements, its scores, its totals, and these. */
enum {
    CLT_BAND_PEAKS,
    CLT_BAND_SUMS,
    CLT_BAND_STATE_FACTORS,
    CLT_BAND_BLOCK_FACTORS,
    CLT_BAND_EXTRAS
};

/* Places in the scratch count elements of the wide type, and are whole granules. */
typedef struct {
    clt_attention attention;
    clt_i64 band_queries, piece_queries, pieces;
    clt_i64 band_size, key_stride;
    clt_i64 chains, biases, bands; /* the packed keys, or the packed values, come first */
} clt_attention_bands;

#define CLT_FEW_QUERIES CLT_TILE_ROWS

typedef struct {
    clt_attention attention;
    clt_i64 pieces;
    clt_i64 query_stride, value_stride;
    clt_i64 queries, scores, biases, chains, totals; /* after the packed keys or values */
} clt_attention_strips;

/* On a GPU. Each query of a tile has this many work-items, and each of those has four of a block's
 * keys. A slice is the part of the depth, or of a block's values, that local memory holds at once.
 */
#define CLT_QUERY_TEAM (CLT_ATTENTION_BLOCK / 4)
#define CLT_SLICE 16
/* A quad more than a row needs, so that rows start in different banks. */
#define CLT_SLICE_ROW_QUADS (CLT_SLICE / 4 + 1)
#define CLT_WEIGHT_ROW_QUADS (CLT_QUERY_TEAM + 1)

/* The flags say where each quad is dense and aligned. */
typedef struct {
    clt_attention attention;
    clt_i64 query_pieces, column_pieces;
    clt_i64 query_has_quads, key_has_quads, value_has_quads, out_has_quads;
} clt_attention_tiles;

#endif
