#include "ops/statistics/rules.h"

#include "ops/rules.h"

static clt_status read_dims(unsigned *dims, const clt_arg *dim, const clt_view *input) {
    if (dim->kind == CLT_ARG_INT)
        return clt_wrap_dims(dims, 1, &dim->integer, input);
    if (dim->kind == CLT_ARG_INTS && dim->ints.count > 0)
        return clt_wrap_dims(dims, dim->ints.count, dim->ints.values, input);
    *dims = (1U << input->rank) - 1;
    return CLT_OK;
}

clt_status clt_infer_statistic(clt_op_call *call, const clt_arg *dim, bool keepdim,
                               clt_dtype dtype) {
    const clt_view *input = clt_view_arg(call, 0);
    clt_statistic *notes = CLT_NOTES(clt_statistic, call);
    *notes = (clt_statistic){.sum = {CLT_REDUCE_SUM, .dtype = dtype}, .count = 1};
    CLT_TRY(read_dims(&notes->sum.dims, dim, input));
    for (int i = 0; i < input->rank; i++)
        notes->count *= notes->sum.dims >> i & 1 ? input->sizes[i] : 1;
    clt_view *result = &call->results[0];
    clt_lay_out_reduction(&notes->sum, result, input);
    result->dtype = dtype;
    if (!keepdim)
        clt_view_remove_dims(result, notes->sum.dims);
    return CLT_OK;
}

clt_status clt_check_float_input(const clt_view *input) {
    if (clt_kind_of(input->dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, and must be a float",
                        clt_dtype_name(input->dtype));
    return CLT_OK;
}

clt_status clt_choose_accumulated_dtype(clt_dtype *result, const clt_op_call *call,
                                        const clt_arg *dtype) {
    const clt_dtype own = clt_view_arg(call, 0)->dtype;
    if (dtype->kind != CLT_ARG_ABSENT)
        *result = dtype->dtype;
    else if (call->outs[0])
        *result = call->outs[0]->view.dtype;
    else
        *result = clt_kind_of(own) == CLT_KIND_FLOAT ? own : CLT_INT64;
    CLT_TRY(clt_check_arithmetic(own, "input"));
    return clt_check_arithmetic(*result, "the result");
}
