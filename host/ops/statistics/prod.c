/* prod. */
#include "ops/statistics/kernels.h"
#include "ops/statistics/ops.h"
#include "ops/statistics/rules.h"
#include "program/run.h"

enum { INPUT_PARAM, DIM_PARAM, KEEPDIM_PARAM, DTYPE_PARAM };

static clt_status infer(clt_op_call *call) {
    clt_dtype dtype = CLT_INT64;
    CLT_TRY(clt_choose_accumulated_dtype(&dtype, call, &call->args[DTYPE_PARAM]));
    return clt_infer_statistic(call, &call->args[DIM_PARAM], clt_arg_of(call, KEEPDIM_PARAM)->flag,
                               dtype);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_statistic *notes = CLT_NOTES(const clt_statistic, call);
    if (notes->count == 0)
        return clt_fill_view(outputs[0], clt_int(1));
    clt_reduction product = notes->sum;
    if (product.dtype == CLT_BOOL) {
        product.kind = CLT_REDUCE_EXTREME;
        product.ranking = CLT_SMALLEST;
    } else {
        product.first_kernel = product.later_kernel = &clt_prod_kernel;
        /* Integers wrap alike before or after a product. */
        if (clt_kind_of(product.dtype) == CLT_KIND_INTEGER)
            product.dtype = CLT_INT64;
    }
    return clt_reduce(&product, clt_view_arg(call, INPUT_PARAM), &(clt_reduced){outputs[0]});
}

const clt_op_logic clt_prod_logic = {.infer = infer, .lower = lower};
