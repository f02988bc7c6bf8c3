/* Lowers a call whose results are inferred, into the caller's outs or into new tensors. */
#include "core/overlap.h"
#include "ops/op.h"
#include "ops/rules.h"
#include "ops/target.h"
#include "program/writes.h"

typedef struct {
    int target_count;
    clt_target targets[CLT_MOST_INFERRED];
    clt_writes writes;
} outputs;

static bool overlaps_tensor(const clt_view *view, const clt_arg *arg) {
    return arg->kind == CLT_ARG_TENSOR && clt_overlap_of(view, &arg->tensor->view) != CLT_APART;
}

static bool overlaps_an_input(const clt_view *view, const clt_op_call *call) {
    bool overlaps = false;
    for (const clt_arg *arg = call->args; arg < call->args + call->row->op.param_count; arg++) {
        overlaps |= overlaps_tensor(view, arg);
        for (size_t i = 0; arg->kind == CLT_ARG_LIST && i < arg->list.count; i++)
            overlaps |= overlaps_tensor(view, &arg->list.items[i]);
    }
    return overlaps;
}

static bool can_write(const clt_op_call *call, const clt_view *out, const clt_view *result) {
    const clt_output_needs needs = call->row->logic->needs;
    if (needs == CLT_WRITES_ANYTHING)
        return true;
    return out->dtype == result->dtype && !overlaps_an_input(out, call) &&
           (needs == CLT_WRITES_STRIDED || clt_same_strides(out, result));
}

static clt_status check_dtype(const clt_op_call *call, int number, const char *name) {
    const clt_tensor *out = call->outs[number];
    const clt_dtype dtype = call->results[number].dtype;
    if (call->row->logic->takes_other_dtypes)
        return clt_check_can_hold(out, dtype);
    if (out && out->view.dtype != dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be %s", name,
                        clt_dtype_name(out->view.dtype), clt_dtype_name(dtype));
    return CLT_OK;
}

static clt_status open_output(outputs *opened, const clt_op_call *call, int number) {
    const char *name = number == 0 ? "out" : "indices";
    const clt_view *result = &call->results[number];
    clt_target *target = &opened->targets[number];
    CLT_TRY(check_dtype(call, number, name));
    CLT_TRY(clt_open_target(target, &call->outs[number], name, result, call->context));
    opened->target_count++;

    const clt_overlap with_first =
        number == 0 ? CLT_APART : clt_overlap_of(target->view, opened->targets[0].view);
    if (with_first == CLT_IDENTICAL)
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same memory");
    if (call->outs[number] && (with_first != CLT_APART || !can_write(call, target->view, result)))
        return clt_write_by_temporary(&opened->writes, target->view, result);
    clt_write_directly(&opened->writes, target->view);
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *views) {
    const clt_op_logic *logic = call->row->logic;
    if (!call->has_work || call->context->is_meta ||
        (!logic->lowers_empty_results && clt_view_count(views[0]) == 0))
        return CLT_OK;
    return logic->lower(call, views);
}

/* The handle is made first, so that nothing can fail once an op has worked in place. */
static clt_status lower_into_view(const clt_op_call *call) {
    clt_tensor *view = NULL;
    CLT_TRY(clt_tensor_share(&view, &call->results[0]));
    return clt_deliver(call->outs, view, lower(call, (const clt_view *[]){&view->view}));
}

clt_status clt_lower_call(const clt_op_call *call) {
    if (call->returns_view)
        return lower_into_view(call);
    if (call->result_count > 1 && call->outs[0] && call->outs[0] == call->outs[1])
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same tensor");
    outputs opened;
    opened.target_count = opened.writes.count = 0;
    clt_status status = open_output(&opened, call, 0);
    if (status == CLT_OK && call->result_count > 1)
        status = open_output(&opened, call, 1);
    if (status == CLT_OK)
        status = lower(call, opened.writes.views);
    status = clt_finish_writes(&opened.writes, status);
    return clt_close_targets(opened.targets, opened.target_count, status);
}
