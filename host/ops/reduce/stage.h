/* Passes partial results from one launch of a reduction to the next. */
#ifndef CLT_OPS_REDUCE_STAGE_H
#define CLT_OPS_REDUCE_STAGE_H

#include "core/tensor.h"
#include "ops/reduce/lines.h"

/* What one launch reads: the input, a copy of it, or the results of the launch before. */
typedef struct {
    clt_view values;
    clt_tensor *owner;   /* of the values, or NULL */
    clt_tensor *indices; /* laid out as the values are, or NULL */
    const int *order;    /* the input's dims, innermost first */
} clt_stage;

void clt_open_stage(clt_stage *stage, const clt_view *input, const int *order);
/* Returns status. */
clt_status clt_close_stage(const clt_stage *stage, clt_status status);

/* clt_find_lines, after a dense copy if it needs one. */
clt_status clt_stage_lines(clt_lines *lines, clt_stage *stage, unsigned dims);

/* Allocates the stage after this one: values of this dtype, and indices if they are asked for, with
 * `length` in place of the lengths of those dims. Close it whether or not this succeeds. */
clt_status clt_open_next_stage(clt_stage *next, const clt_stage *stage, unsigned dims,
                               int64_t length, clt_dtype dtype, bool has_indices);

/* Closes the stage, and puts the next in its place. */
void clt_replace_stage(clt_stage *stage, const clt_stage *next);

/* Launches one of the kernels of kernels.h on a stage. `indices` may be NULL. */
clt_status clt_launch_on_stage(const clt_kernel *kernel, clt_dtype dtype, const clt_lines *lines,
                               const clt_stage *stage, const clt_view *values,
                               const clt_view *indices);

static inline const clt_view *clt_stage_indices(const clt_stage *stage) {
    return stage->indices ? &stage->indices->view : NULL;
}

#endif
