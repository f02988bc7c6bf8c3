#include "ops/matmul/factors.h"

#include "ops/rules.h"
#include "ops/target.h"
#include "program/run.h"

clt_status clt_check_factors(const clt_op_call *call) {
    const clt_op *op = &call->row->op;
    const clt_dtype dtype = clt_view_arg(call, 0)->dtype;
    for (int param = 1; param < op->param_count; param++) {
        if (call->args[param].kind != CLT_ARG_TENSOR)
            continue;
        const clt_view *view = clt_view_arg(call, param);
        CLT_TRY(clt_check_context(view, op->params[param].name, call->context));
        if (view->dtype != dtype)
            return clt_fail(CLT_BAD_DTYPE, "%s is %s, but the input is %s; cast one of them first",
                            op->params[param].name, clt_dtype_name(view->dtype),
                            clt_dtype_name(dtype));
    }
    if (dtype == CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "the input is bool, which has no products; cast it first");
    return clt_check_arithmetic(dtype, "the input");
}

clt_status clt_pack_factor(clt_factor *factor, clt_dtype dtype, const int *order) {
    clt_view distinct = clt_view_without_repeats(&factor->view);
    CLT_TRY(clt_make_dense(&distinct, &factor->copy, dtype, order));
    for (int dim = 0; dim < distinct.rank; dim++) {
        if (distinct.sizes[dim] != factor->view.sizes[dim])
            distinct.strides[dim] = 0;
        distinct.sizes[dim] = factor->view.sizes[dim];
    }
    factor->view = distinct;
    return CLT_OK;
}

static clt_status lower_as_int64(clt_factors *factors, clt_factors_lowering *lower,
                                 const void *context) {
    const clt_view out = factors->out.view;
    CLT_TRY(clt_pack_factor(&factors->left, CLT_INT64, NULL));
    CLT_TRY(clt_pack_factor(&factors->right, CLT_INT64, NULL));
    if (factors->has_bias)
        CLT_TRY(clt_pack_factor(&factors->bias, CLT_INT64, NULL));
    CLT_TRY(clt_tensor_like(&factors->out.copy, clt_view_context(&out), CLT_INT64, &out));
    factors->out.view = factors->out.copy->view;
    CLT_TRY(lower(factors, context));
    return clt_copy_view(&out, &factors->out.copy->view);
}

clt_status clt_lower_factors(clt_factors *factors, clt_factors_lowering *lower,
                             const void *context) {
    const clt_dtype dtype = factors->out.view.dtype;
    const bool is_small_integer = clt_kind_of(dtype) == CLT_KIND_INTEGER && dtype != CLT_INT64;
    const clt_status status =
        is_small_integer ? lower_as_int64(factors, lower, context) : lower(factors, context);
    clt_release(factors->out.copy);
    clt_release(factors->left.copy);
    clt_release(factors->right.copy);
    clt_release(factors->bias.copy);
    return status;
}
