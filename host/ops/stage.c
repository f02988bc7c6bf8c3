/* Passes partial results from one launch of a reduction to the next. */
#include "ops/reduce.h"

void clt_open_stage(clt_stage *stage, const clt_view *input) {
    stage->values = *input;
    stage->owner = stage->indices = NULL;
    clt_memory_order(stage->order, input, &input, 1);
}

clt_status clt_close_stage(const clt_stage *stage, clt_status status) {
    clt_release(stage->owner);
    clt_release(stage->indices);
    return status;
}

clt_status clt_stage_lines(clt_lines *lines, clt_stage *stage, unsigned dims) {
    if (clt_find_lines(lines, &stage->values, stage->order, dims))
        return CLT_OK;
    CLT_TRY(clt_make_dense(&stage->values, &stage->owner, stage->values.dtype, stage->order));
    clt_find_lines(lines, &stage->values, stage->order, dims);
    return CLT_OK;
}

clt_status clt_advance_stage(clt_stage *stage, clt_task *task, const clt_outputs *last,
                             unsigned dims, int64_t length, clt_dtype dtype) {
    const clt_view *earlier = stage->indices ? &stage->indices->view : NULL;
    if (last)
        return clt_run_task(task, &stage->values, earlier, last->values, last->indices);
    clt_view layout = stage->values;
    for (int dim = 0; dim < layout.rank; dim++) {
        layout.sizes[dim] = dims >> dim & 1 ? length : layout.sizes[dim];
        length = dims >> dim & 1 ? 1 : length;
    }
    layout.dtype = dtype;
    clt_view_pack(&layout, stage->order);
    clt_tensor *values = NULL;
    clt_tensor *indices = NULL;
    const bool indexed = task->routine != CLT_ROUTINE_SUM && task->routine != CLT_ROUTINE_EXTREME;
    clt_outputs next;
    clt_status status = clt_open_outputs(&next, &values, indexed ? &indices : NULL, &layout,
                                         (const clt_view *[]){&stage->values}, 1);
    if (status == CLT_OK)
        status = clt_run_task(task, &stage->values, earlier, next.values, next.indices);
    CLT_TRY(clt_close_outputs(&next, status));
    clt_close_stage(stage, CLT_OK);
    stage->values =
        values->view; /* NOLINT(clang-analyzer-core.NullDereference): it was published */
    stage->owner = values;
    stage->indices = indices;
    return CLT_OK;
}
