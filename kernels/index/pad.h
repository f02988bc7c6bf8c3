/* The operands and the parameters of pad. */
#ifndef CLT_INDEX_PAD_H
#define CLT_INDEX_PAD_H

#include "kernels/index/walk.h"

typedef struct {
    CLT_GLOBAL void *result;
    CLT_GLOBAL const void *input;
} clt_pad_operands;

/* Dims run innermost first. The input is not empty. */
typedef struct {
    clt_i64 rank;
    clt_u64 fill; /* the border's value, repeated to make 8 bytes */
    clt_u32 sizes[CLT_WALK_RANK];
    clt_u32 strides[CLT_WALK_RANK];
    clt_u32 befores[CLT_WALK_RANK]; /* the width of the border before the input */
    clt_u32 input_sizes[CLT_WALK_RANK];
    clt_u32 input_strides[CLT_WALK_RANK];
} clt_pad_geometry;

typedef struct {
    clt_pad_geometry pad;
    clt_walk walk;
} clt_pad_walk;

/* Finds the position in the input, along one dim, that a position in the result is copied from.
 * Returns false if it takes the fill instead. The forms know no more than this about borders. */
CLT_INLINE bool clt_find_pad_source(clt_u32 *source, clt_u32 position, clt_u32 before,
                                    clt_u32 input_size) {
    *source = position - before;
    return *source < input_size;
}

#endif
