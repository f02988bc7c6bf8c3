/* The operands and the parameters of gather. */
#ifndef CLT_INDEX_GATHER_H
#define CLT_INDEX_GATHER_H

#include "kernels/index/walk.h"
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
    clt_i64 limit, stride;
    clt_u32 strides[CLT_GATHER_OPERANDS][CLT_WALK_RANK];
    clt_walk walk;
} clt_gather_walk;

#endif
