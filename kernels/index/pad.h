/* The operands and the parameters of pad, whose kernel also does flip and roll. */
#ifndef CLT_INDEX_PAD_H
#define CLT_INDEX_PAD_H

#include "kernels/index/walk.h"

typedef struct {
    CLT_GLOBAL void *result;
    CLT_GLOBAL const void *input;
} clt_pad_operands;

typedef enum {
    CLT_PAD_CONSTANT,
    CLT_PAD_REFLECT,
    CLT_PAD_REPLICATE,
    CLT_PAD_CIRCULAR
} clt_pad_mode;

/* Dims run innermost first. The input is not empty. */
typedef struct {
    clt_i64 rank;
    clt_i64 mode;
    clt_u64 fill; /* a constant border's value, repeated to make 8 bytes */
    clt_u32 sizes[CLT_WALK_RANK];
    clt_u32 strides[CLT_WALK_RANK];
    /* The width of the border before the input. It is an int32, which is negative for a cut. */
    clt_u32 befores[CLT_WALK_RANK];
    clt_u32 input_sizes[CLT_WALK_RANK];
    clt_u32 input_strides[CLT_WALK_RANK];
} clt_pad_geometry;

typedef struct {
    clt_pad_geometry pad;
    clt_walk walk;
} clt_pad_walk;

enum { CLT_PAD_BY_ROWS, CLT_PAD_BY_COLUMNS, CLT_PAD_BY_PIXELS };

/* A CPU's tiles, which span dims 0 and 1. */
typedef struct {
    clt_pad_geometry pad;
    clt_i64 columns, rows; /* in a whole tile */
    clt_i64 across, down;  /* the tiles along each dim */
    clt_i64 traversal;
} clt_pad_tiles;

/* Finds the position in the input, along one dim, that a position in the result is copied from.
 * Returns false if it takes the fill instead. A border goes no more than once over the input. */
CLT_INLINE bool clt_find_pad_source(clt_u32 *source, clt_u32 position, clt_u32 before,
                                    clt_u32 input_size, clt_i64 mode) {
    *source = position - before;
    const bool is_inside = *source < input_size;
    if (is_inside || mode == CLT_PAD_CONSTANT)
        return is_inside;
    const bool is_before = (clt_i32)position < (clt_i32)before;
    const clt_u32 nearest = is_before ? 0 : input_size - 1;
    if (mode == CLT_PAD_CIRCULAR)
        *source += is_before ? input_size : 0 - input_size;
    else
        *source = mode == CLT_PAD_REFLECT ? 2 * nearest - *source : nearest;
    return true;
}

#endif
