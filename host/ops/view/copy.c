/* to, which casts into a new tensor, and copy_ and fill_, which write to their first argument. */
#include "core/overlap.h"
#include "ops/rules.h"
#include "ops/view/views.h"
#include "program/run.h"

static clt_status infer_cast(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    CLT_TRY(clt_view_init(&call->results[0], call->args[1].dtype, input->rank, input->sizes));
    clt_view_pack_like(&call->results[0], &input, 1);
    return CLT_OK;
}

static clt_status lower_cast(const clt_op_call *call, const clt_view *const *outputs) {
    return clt_copy_view(outputs[0], clt_view_arg(call, 0));
}

const clt_op_logic clt_cast_logic = {.infer = infer_cast, .lower = lower_cast};

static const clt_view *work_in_place(clt_op_call *call) {
    call->results[0] = *clt_view_arg(call, 0);
    call->returns_view = true;
    return &call->results[0];
}

static clt_status infer_copy(clt_op_call *call) {
    const clt_view *destination = work_in_place(call);
    CLT_TRY(clt_check_broadcasts_to(clt_view_arg(call, 1), destination));
    return clt_check_writable(destination, "the destination");
}

static clt_status lower_copy(const clt_op_call *call, const clt_view *const *outputs) {
    return clt_copy_anywhere(outputs[0], clt_view_arg(call, 1));
}

const clt_op_logic clt_copy_logic = {.infer = infer_copy, .lower = lower_copy};

/* An expanded tensor can be filled, since all the elements that share a place get the same value.
 */
static clt_status infer_fill(clt_op_call *call) {
    const clt_view distinct = clt_view_without_repeats(work_in_place(call));
    const clt_scalar value = call->args[1].scalar;
    if (!clt_scalar_fits(value, distinct.dtype))
        return clt_fail(CLT_BAD_ARGUMENT, "%s is out of range for %s", clt_scalar_text(value).text,
                        clt_dtype_name(distinct.dtype));
    return clt_check_writable(&distinct, "the tensor");
}

static clt_status lower_fill(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view distinct = clt_view_without_repeats(outputs[0]);
    return clt_fill_view(&distinct, call->args[1].scalar);
}

const clt_op_logic clt_fill_logic = {.infer = infer_fill, .lower = lower_fill};
