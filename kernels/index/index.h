/* The operands and the parameters of gather and nonzero. */
#ifndef CLT_INDEX_INDEX_H
#define CLT_INDEX_INDEX_H

#include "kernels/base/form.h"
#include "kernels/base/indexing.h"
#include "kernels/tiles/tiling.h"

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const clt_i64 *index;
} clt_gather_operands;

/* The rows of clt_gather_geometry's strides. */
enum { CLT_GATHER_VALUES, CLT_GATHER_INDEX, CLT_GATHER_INPUT, CLT_GATHER_OPERANDS };

/* Dims run innermost first. The strides are those of the values, of the index, and of the input
 * with its indexed dim left out. */
typedef struct {
    clt_i64 rank;
    clt_i64 sizes[CLT_TILE_MAX_RANK];
    clt_i64 strides[CLT_GATHER_OPERANDS][CLT_TILE_MAX_RANK];
    clt_i64 limit, stride; /* the size and the stride of the input's indexed dim */
    clt_tiling tiling;
} clt_gather_geometry;

typedef struct {
    CLT_GLOBAL clt_i64 *coordinates;
    CLT_GLOBAL const clt_b8 *mask;
    /* This lists the first row of each part's coordinates, and then the count of all rows. */
    CLT_GLOBAL const clt_i64 *first_rows;
} clt_nonzero_operands;

/* An item of nonzero is a part of the mask, with this many elements. */
#define CLT_NONZERO_SPAN (16 * CLT_LARGEST_GROUP)

/* A contiguous mask of `count` elements. Dims run outermost first. */
typedef struct {
    clt_i64 count;
    clt_i64 rank;
    clt_i64 sizes[CLT_TILE_MAX_RANK];
} clt_mask_shape;

#endif
