/* Max-pool. */
#include "ops/pool/pool.h"

#include <string.h>

enum { CEIL_MODE_PARAM = 5, RETURN_INDICES_PARAM };

static clt_status find_pooling(clt_pooling *pooling, const clt_op_call *call) {
    return clt_find_pooling(pooling, call, clt_view_arg(call, 0),
                            clt_arg_of(call, CEIL_MODE_PARAM)->flag);
}

static clt_status infer(clt_op_call *call) {
    clt_pooling *pooling = CLT_NOTES(clt_pooling, call);
    CLT_TRY(find_pooling(pooling, call));
    call->results[0] = pooling->result;
    clt_view_pack_like(&call->results[0], &pooling->input, 1);
    return clt_infer_wanted_indices(call, clt_arg_of(call, RETURN_INDICES_PARAM)->flag);
}

clt_status clt_launch_max_pool(const clt_pooling *pooling, const clt_view *values,
                               const clt_view *indices) {
    clt_context *context = clt_view_context(values);
    clt_pool_plan plan;
    clt_make_pool_plan(&plan, pooling->windows, pooling->pooled, pooling->input, values, indices);
    bool ran = false;
    CLT_TRY(clt_try_small_max(&ran, pooling, &plan.geometry, values, indices));
    return ran ? CLT_OK : context->backend->max_pool(context, &plan);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    return clt_launch_max_pool(CLT_NOTES(const clt_pooling, call), outputs[0],
                               call->result_count > 1 ? outputs[1] : NULL);
}

const clt_op_logic clt_max_pool_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_STRIDED};

bool clt_find_max_pool_windows(clt_pool_dim windows[3], const clt_op *op, const clt_arg *args) {
    const clt_op_call call = {.row = (const clt_op_row *)op, .args = args};
    clt_pooling pooling;
    if (call.row->logic != &clt_max_pool_logic || find_pooling(&pooling, &call) != CLT_OK)
        return false;
    memcpy(windows, pooling.windows, pooling.pooled * sizeof *windows);
    return true;
}
