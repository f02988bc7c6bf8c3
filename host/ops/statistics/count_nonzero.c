/* count_nonzero, which is the sum of the input as bools. */
#include "ops/statistics/ops.h"
#include "ops/statistics/rules.h"
#include "program/run.h"

enum { INPUT_PARAM, DIM_PARAM };

static clt_status infer(clt_op_call *call) {
    return clt_infer_statistic(call, &call->args[DIM_PARAM], false, CLT_INT64);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_statistic *notes = CLT_NOTES(const clt_statistic, call);
    if (notes->count == 0)
        return clt_fill_view(outputs[0], clt_int(0));
    clt_reduction sum = notes->sum;
    sum.dtype = CLT_BOOL;
    return clt_reduce(&sum, clt_view_arg(call, INPUT_PARAM), &(clt_reduced){outputs[0]});
}

const clt_op_logic clt_count_nonzero_logic = {.infer = infer, .lower = lower};
