/* A plan is where a program's elements are: dims sorted and merged, broadcasts as strides of 0. */
#ifndef CLT_PROGRAM_PLAN_H
#define CLT_PROGRAM_PLAN_H

#include "core/view.h"
#include "kernels/tiles/tiling.h"
#include "program/program.h"

typedef struct {
    clt_dtype dtype;
    int64_t offset; /* in its storage, which decides how its elements are aligned */
    int64_t strides[CLT_MAX_RANK];
} clt_operand;

/* Dims run innermost first. Two at least are filled in, with size 1 beyond the rank. */
typedef struct clt_plan {
    int rank;
    int operand_count;
    int output_count; /* the first operands */
    int64_t count;
    bool in_place;   /* an output is also an input */
    bool transposed; /* some operand's neighbours lie along dim 1 rather than dim 0 */
    int64_t sizes[CLT_MAX_RANK];
    clt_operand operands[CLT_MAX_OPERANDS];
} clt_plan;

/* views[0] has elements; the others broadcast to its shape, and its strides order the dims.
 * With `simplify` false the dims stay as they are, for the reference loops. */
void clt_make_plan(clt_plan *plan, const clt_view *const *views, int view_count, int output_count,
                   bool simplify);

/* Counts the elements from the operand's first to its last, gaps included. */
int64_t clt_operand_span(const clt_plan *plan, const clt_operand *operand);

/* Whether the operand should be read along dim 1 of a transposed plan. */
bool clt_operand_is_transposed(const clt_operand *operand);

/* Cuts the plan into tiles for a CPU that keeps buffer_bytes of buffers per element of a tile. */
clt_tiling clt_plan_tiles(const clt_plan *plan, const clt_program *program, int buffer_bytes,
                          size_t cache_bytes);

#endif
