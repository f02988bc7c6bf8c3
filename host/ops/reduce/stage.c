#include "ops/reduce/stage.h"

#include "program/run.h"

void clt_open_stage(clt_stage *stage, const clt_view *input, const int *order) {
    stage->values = *input;
    stage->owner = stage->indices = NULL;
    stage->order = order;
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

clt_status clt_open_next_stage(clt_stage *next, const clt_stage *stage, unsigned dims,
                               int64_t length, clt_dtype dtype, bool has_indices) {
    clt_context *context = clt_view_context(&stage->values);
    *next = *stage;
    next->owner = next->indices = NULL;
    clt_view layout = stage->values;
    for (int dim = 0; dim < layout.rank; dim++) {
        if (dims >> dim & 1) { /* the first of them takes the whole length */
            layout.sizes[dim] = length;
            length = 1;
        }
    }
    clt_view_pack(&layout, stage->order);
    layout.dtype = CLT_INT64;
    CLT_TRY(clt_check_sizes(&layout));
    if (has_indices)
        CLT_TRY(clt_tensor_allocate(&next->indices, context, &layout));
    layout.dtype = dtype;
    CLT_TRY(clt_tensor_allocate(&next->owner, context, &layout));
    next->values = next->owner->view;
    return CLT_OK;
}

void clt_replace_stage(clt_stage *stage, const clt_stage *next) {
    clt_close_stage(stage, CLT_OK);
    *stage = *next;
}

clt_status clt_launch_on_stage(const clt_kernel *kernel, clt_dtype dtype, const clt_lines *lines,
                               const clt_stage *stage, const clt_view *values,
                               const clt_view *indices) {
    return clt_dispatch(&(clt_launch){
        .kernel = kernel,
        .context = clt_view_context(values),
        .dtype = dtype,
        .outputs = CLT_VIEWS(values, indices),
        .inputs = CLT_VIEWS(&stage->values, clt_stage_indices(stage)),
        .geometry = lines,
    });
}
