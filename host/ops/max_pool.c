/* Max-pool. */
#include "ops/overlap.h"
#include "ops/pool.h"
#include "ops/run.h"

static clt_status launch(const clt_pooling *call, const clt_view *values, const clt_view *indices) {
    clt_context *context = clt_view_context(call->input);
    clt_pool_plan plan;
    clt_make_pool_plan(&plan, call->windows, call->pooled, call->input, values, indices);
    bool ran = false;
    CLT_TRY(clt_try_small_max(&ran, call, &plan.geometry, values, indices));
    return ran ? CLT_OK : context->backend->max_pool(context, &plan);
}

/* Any output that may overlap the input or the other output is computed into a temporary. */
static clt_status run(const clt_pooling *call, const clt_view *values, const clt_view *indices) {
    if (clt_view_count(values) == 0)
        return CLT_OK;
    const clt_overlap between = indices ? clt_overlap_of(values, indices) : CLT_APART;
    if (between == CLT_IDENTICAL)
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same memory");
    const clt_view *const outputs[] = {values, indices};
    const clt_view *written[] = {values, indices};
    clt_tensor *temporaries[] = {NULL, NULL};
    clt_status status = CLT_OK;
    for (int i = 0; i < 2 && outputs[i] && status == CLT_OK; i++) {
        if (between == CLT_APART && clt_overlap_of(outputs[i], call->input) == CLT_APART)
            continue;
        status = clt_tensor_like(&temporaries[i], clt_view_context(values), outputs[i]->dtype,
                                 outputs[i]);
        if (status == CLT_OK)
            written[i] = &temporaries[i]->view;
    }
    if (status == CLT_OK)
        status = launch(call, written[0], written[1]);
    for (int i = 0; i < 2; i++) {
        if (temporaries[i] && status == CLT_OK)
            status = clt_copy_view(outputs[i], written[i]);
        clt_release(temporaries[i]);
    }
    return status;
}

static clt_status open_output(clt_target *target, clt_tensor **slot, const char *name,
                              const clt_view *result, const clt_view *input) {
    if (*slot && (*slot)->view.dtype != result->dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be %s", name,
                        clt_dtype_name((*slot)->view.dtype), clt_dtype_name(result->dtype));
    return clt_open_target(target, slot, name, result, &input, 1);
}

static clt_status run_with_indices(const clt_pooling *call, const clt_view *values,
                                   clt_tensor **indices) {
    clt_view result = *values;
    result.dtype = CLT_INT64;
    clt_target target;
    CLT_TRY(open_output(&target, indices, "indices", &result, call->input));
    return clt_close_target(&target, run(call, values, target.view));
}

clt_status clt_max_pool(clt_tensor **out, clt_tensor **indices, const clt_pooling *call) {
    if (indices && *out && *out == *indices)
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same tensor");
    clt_target target;
    CLT_TRY(open_output(&target, out, "out", &call->result, call->input));
    return clt_close_target(&target, indices ? run_with_indices(call, target.view, indices)
                                             : run(call, target.view, NULL));
}
