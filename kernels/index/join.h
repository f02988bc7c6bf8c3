/* The operands and the parameters of join, which copies several pieces into one result. */
#ifndef CLT_INDEX_JOIN_H
#define CLT_INDEX_JOIN_H

#include "kernels/index/walk.h"

/* A kernel's arguments have room for no more than these. */
#define CLT_MOST_PIECES 16
#define CLT_JOIN_RANK 4

typedef struct {
    CLT_GLOBAL void *result;
    CLT_GLOBAL const void *pieces[CLT_MOST_PIECES];
} clt_join_operands;

/* Dims run innermost first. No piece is empty. */
typedef struct {
    clt_i64 rank;
    clt_u32 joined_dim;
    clt_u32 piece_count;
    clt_u32 sizes[CLT_JOIN_RANK];
    clt_u32 strides[CLT_JOIN_RANK];
    clt_u32 piece_strides[CLT_MOST_PIECES][CLT_JOIN_RANK];
    /* Where each piece starts along the joined dim, and then where the last one ends. */
    clt_u32 starts[CLT_MOST_PIECES + 1];
} clt_join_geometry;

/* The parameters of a GPU's forms. A work-item, or a work-group, covers several positions of the
 * result, but only of one piece. So along the joined dim the walk has positions of its own. */
typedef struct {
    clt_join_geometry join;
    clt_walk walk;
    /* The same as join.starts, in the walk's positions. Spare entries repeat the end. */
    clt_u32 walk_starts[CLT_MOST_PIECES + 1];
} clt_join_walk;

/* A square of join_squares_gpu_of.h. The spare column keeps its lines in different banks. */
#define CLT_JOIN_SIDE 32
#define CLT_JOIN_PITCH (CLT_JOIN_SIDE + 1)

#endif
