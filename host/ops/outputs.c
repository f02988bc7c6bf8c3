#include "ops/outputs.h"

#include "ops/overlap.h"
#include "ops/run.h"

/* Sets *view to where the kernel writes. */
static clt_status open_output(const clt_view **view, clt_outputs *outputs, int number,
                              clt_tensor **slot, const clt_view *layout,
                              const clt_view *const *inputs, int input_count) {
    const char *name = number ? "indices" : "out";
    clt_context *context = clt_view_context(inputs[0]);
    clt_target target = {.slot = slot};
    if (*slot && (*slot)->view.dtype != layout->dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be %s", name,
                        clt_dtype_name((*slot)->view.dtype), clt_dtype_name(layout->dtype));
    CLT_TRY(*slot ? clt_open_target(&target, slot, name, layout, inputs, input_count)
                  : clt_tensor_allocate(&target.replacement, context, layout));
    *view = target.view = *slot ? target.view : &target.replacement->view;
    outputs->targets[number] = target;

    const clt_view *values = number ? outputs->targets[0].view : NULL;
    bool direct =
        clt_same_strides(*view, layout) && (!values || clt_overlap_of(*view, values) == CLT_APART);
    for (int i = 0; i < input_count; i++)
        direct &= clt_overlap_of(*view, inputs[i]) == CLT_APART;
    if (direct)
        return CLT_OK;
    CLT_TRY(clt_tensor_allocate(&outputs->temporaries[number], context, layout));
    *view = &outputs->temporaries[number]->view;
    return CLT_OK;
}

clt_status clt_open_outputs(clt_outputs *outputs, clt_tensor **values, clt_tensor **indices,
                            const clt_view *layout, const clt_view *const *inputs,
                            int input_count) {
    *outputs = (clt_outputs){0};
    if (values && indices && *values && *values == *indices)
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same tensor");
    clt_view own = *layout;
    CLT_TRY(clt_check_sizes(&own));
    if (values)
        CLT_TRY(open_output(&outputs->values, outputs, 0, values, &own, inputs, input_count));
    if (!indices)
        return CLT_OK;
    own.dtype = CLT_INT64;
    CLT_TRY(clt_check_sizes(&own));
    return open_output(&outputs->indices, outputs, 1, indices, &own, inputs, input_count);
}

clt_status clt_close_outputs(const clt_outputs *outputs, clt_status status) {
    for (int i = 0; i < 2; i++) {
        if (outputs->temporaries[i] && status == CLT_OK)
            status = clt_copy_view(outputs->targets[i].view, &outputs->temporaries[i]->view);
        clt_release(outputs->temporaries[i]);
    }
    for (int i = 0; i < 2; i++) {
        if (outputs->targets[i].slot)
            (void)clt_close_target(&outputs->targets[i], status);
    }
    return status;
}

clt_status clt_make_dense(clt_view *view, clt_tensor **owner, clt_dtype dtype, const int *order) {
    clt_view layout = *view;
    layout.dtype = dtype;
    CLT_TRY(clt_check_sizes(&layout));
    clt_view_pack(&layout, order);
    if (dtype == view->dtype && clt_same_strides(view, &layout))
        return CLT_OK;
    clt_tensor *copy = NULL;
    CLT_TRY(clt_tensor_allocate(&copy, clt_view_context(view), &layout));
    const clt_status status = clt_copy_view(&copy->view, view);
    clt_release(*owner);
    *owner = copy;
    *view = copy->view;
    return status;
}
