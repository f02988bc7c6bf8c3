/* The operands and the parameters of nonzero. */
#ifndef CLT_INDEX_NONZERO_H
#define CLT_INDEX_NONZERO_H

#include "kernels/base/indexing.h"
#include "kernels/maths/division.h"
#include "kernels/scan/scan.h"
#include "kernels/tiles/tiling.h"

typedef struct {
    CLT_GLOBAL clt_i64 *coordinates;
    CLT_GLOBAL const clt_b8 *mask;
    /* This lists the first row of each part's coordinates, and then the count of all rows. */
    CLT_GLOBAL const clt_i64 *first_rows;
} clt_nonzero_operands;

#define CLT_MASK_LANES 16 /* the elements in a packet */

/* An item of nonzero is a part of the mask, with this many elements. */
#define CLT_NONZERO_SPAN (CLT_MASK_LANES * CLT_LARGEST_GROUP)

/* A contiguous mask of `count` elements. Dims run outermost first. */
typedef struct {
    clt_i64 count;
    clt_i64 rank;
    clt_i64 sizes[CLT_TILE_MAX_RANK];
} clt_mask_shape;

/* Element number n has the coordinate n / stride % size. The dividers serve if n fits 31 bits. */
typedef struct {
    clt_u64 stride, size;
    clt_divider by_stride, by_size;
} clt_mask_dim;

/* The same mask, for a GPU. */
typedef struct {
    clt_i64 count;
    clt_i64 rank;
    clt_i64 is_aligned; /* to a packet */
    clt_divider by_rank;
    clt_mask_dim dims[CLT_TILE_MAX_RANK];
} clt_mask_division;

/* Where a work-group lists a row's 16-bit position. A gap of one word after every 32 puts the
 * work-items in different banks, even if the mask is all true. */
#define CLT_LIST_SLOT(row) ((row) + (row) / 64 * 2)

#endif
