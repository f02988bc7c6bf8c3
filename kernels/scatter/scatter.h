/* The operands and the parameters of scatter, which puts each value where its index says.
 *
 * The values lie in lines along the indexed dim. Only the values of one line can meet in an element
 * of the result, and they take effect in the line's order. */
#ifndef CLT_SCATTER_SCATTER_H
#define CLT_SCATTER_SCATTER_H

#include "kernels/index/walk.h"
#include "kernels/maths/wide.h"
#include "kernels/tiles/tiling.h"

typedef struct {
    CLT_GLOBAL void *result;
    CLT_GLOBAL const void *values;
    CLT_GLOBAL const clt_i64 *index;
    /* If there is one, each line of the index has been sorted stably. This is laid out as the index
     * is, and says where in its line each index came from. */
    CLT_GLOBAL const clt_i64 *origins;
} clt_scatter_operands;

typedef enum { CLT_SCATTER_ASSIGN, CLT_SCATTER_ADD, CLT_SCATTER_MULTIPLY } clt_scatter_mode;

/* The rows of the strides below. */
enum { CLT_SCATTER_RESULT, CLT_SCATTER_VALUES, CLT_SCATTER_INDEX, CLT_SCATTER_OPERANDS };

typedef struct {
    clt_i64 mode;
    clt_i64 length;
    clt_i64 value_step, index_step; /* the strides along a line */
    clt_i64 limit, stride;          /* the size and the stride of the result's indexed dim */
    clt_i64 in_any_order;           /* no two indices of a line are equal */
} clt_scatter_line;

/* The sizes and the strides are those of the other dims, innermost first. */
typedef struct {
    clt_scatter_line line;
    clt_i64 rank;
    clt_i64 sizes[CLT_TILE_MAX_RANK];
    clt_i64 strides[CLT_SCATTER_OPERANDS][CLT_TILE_MAX_RANK];
} clt_scatter_geometry;

/* How a CPU goes through a block of lines that lie side by side along dim 0. */
enum {
    CLT_SCATTER_BY_LINES, /* one line after another */
    CLT_SCATTER_BY_STEPS, /* a step along every line, and then the next step */
    CLT_SCATTER_BY_ROWS /* the same, where the lines share their index, so a step is a dense row */
};

#define CLT_SCATTER_BATCH 1024 /* the steps that a CPU looks through for its rows at a time */

typedef struct {
    clt_scatter_geometry geometry;
    clt_i64 traversal;
    clt_i64 width, blocks; /* the lines in a whole block, and the blocks that cover dim 0 */
    clt_i64 shares;        /* a power of two: the items that divide a block's rows between them */
    clt_i64 line_bytes;    /* that are prefetched before each line of the result is written */
} clt_scatter_blocks;

/* The walk has a dim for the line too, along which only the index has a stride. */
typedef struct {
    clt_scatter_line line;
    clt_u32 line_dim;
    clt_u32 strides[CLT_SCATTER_OPERANDS][CLT_WALK_RANK];
    clt_walk walk;
} clt_scatter_walk;

/* Values that are only assigned, and uint8 ones, go as the signed integers of their size. */
#define CLT_DOMAIN_SCATTERED(X, context) \
    X(b8, context) CLT_DOMAIN_WIDTHS(X, context) CLT_DOMAIN_REAL(X, context)

/* The casts that bring each of those back from its wide type. */
#define CLT_SCATTER_NARROW_b8 clt_b8_from_integer
#define CLT_SCATTER_NARROW_i8 clt_i8_from_integer
#define CLT_SCATTER_NARROW_i16 clt_i16_from_integer
#define CLT_SCATTER_NARROW_i32 clt_i32_from_integer
#define CLT_SCATTER_NARROW_i64 clt_i64_from_integer
#define CLT_SCATTER_NARROW_f16 clt_f16_from_f32
#define CLT_SCATTER_NARROW_bf16 clt_bf16_from_f32
#define CLT_SCATTER_NARROW_f32 clt_f32_from_f32
#define CLT_SCATTER_NARROW_f64 clt_f64_from_f64

#endif
