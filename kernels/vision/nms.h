/* The operands and the parameters of non-maximum suppression.
 *
 * `arrange` puts the boxes in order of score, and the other three kernels then take them a batch at
 * a time. `overlaps` compares the batch's boxes with each other, `settle` walks through the answers
 * to find the boxes that are kept, and `suppress` compares those with every later box. */
#ifndef CLT_VISION_NMS_H
#define CLT_VISION_NMS_H

#include "kernels/base/indexing.h"
#include "kernels/maths/maths.h"

#define CLT_BOXES_PER_WORD 32
#define CLT_BOXES_PER_TILE 64 /* a batch is whole tiles, and so are the arranged boxes */
#define CLT_LARGEST_BATCH 1024

/* For a loop over a word's boxes. NVIDIA's compiler spills registers if it unrolls the divisions.
 */
#if CLT_FOR_CPU
#define CLT_ACROSS_WORD CLT_VECTORIZE
#else
#define CLT_ACROSS_WORD _Pragma("unroll 1")
#endif

enum { CLT_BOX_LEFT, CLT_BOX_TOP, CLT_BOX_RIGHT, CLT_BOX_BOTTOM, CLT_BOX_AREA, CLT_BOX_FIELDS };

typedef struct {
    clt_i64 count;
    clt_i64 padded;         /* the count, rounded up with boxes that are not alive */
    clt_i64 first, size;    /* of the batch */
    clt_u64 threshold_bits; /* of the boxes' dtype */
} clt_nms_geometry;

/* The arranged boxes have a row for each field. Their categories may be null. */
typedef struct {
    CLT_GLOBAL clt_i32 *alive; /* 1 until the box is suppressed by an earlier batch */
    CLT_GLOBAL void *fields;
    CLT_GLOBAL clt_i64 *categories;
    CLT_GLOBAL const void *given_boxes;
    CLT_GLOBAL const clt_i64 *given_categories;
    CLT_GLOBAL const clt_i64 *order;
} clt_arrange_operands;

/* The matrix has a row of bits for each box of the batch. The box's own bit says that it is alive,
 * and a later box's bit that it would suppress that one. */
typedef struct {
    CLT_GLOBAL clt_u32 *matrix;
    CLT_GLOBAL const clt_i32 *alive;
    CLT_GLOBAL const void *fields;
    CLT_GLOBAL const clt_i64 *categories;
} clt_overlaps_operands;

typedef struct {
    CLT_GLOBAL clt_i64 *indices; /* the result, to which the batch's kept boxes are added */
    CLT_GLOBAL clt_i64 *total;   /* the length of that */
    CLT_GLOBAL clt_i32 *winners; /* the number of those boxes, and then their places in the batch */
    CLT_GLOBAL const clt_i64 *earlier_total; /* null for the first batch */
    CLT_GLOBAL const clt_u32 *matrix;
    CLT_GLOBAL const clt_i64 *order;
} clt_settle_operands;

typedef struct {
    CLT_GLOBAL clt_i32 *alive;
    CLT_GLOBAL const void *fields;
    CLT_GLOBAL const clt_i64 *categories;
    CLT_GLOBAL const clt_i32 *winners;
} clt_suppress_operands;

/* Every position that an earlier launch wrote goes through this. If that launch failed, the next
 * is queued already, and must stay within its buffers. */
CLT_INLINE clt_i64 clt_at_most(clt_i64 position, clt_i64 most) {
    return (clt_u64)position < (clt_u64)most ? position : most;
}

#endif
