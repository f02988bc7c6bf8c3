/* Runs one elementwise op. */
#include "ops/elementwise.h"

#include "ops/run.h"
#include "ops/target.h"

clt_status clt_call_elementwise(clt_tensor_list *results, const clt_arg *args, int which) {
    const clt_op *op = &clt_elementwise_rows.rows[which].op;
    const clt_view *views[1 + CLT_MAX_ARITY]; /* out, then the operands that are tensors */
    clt_term terms[CLT_MAX_ARITY] = {0};
    int inputs = 0;
    clt_program program;
    clt_program_init(&program);
    for (int i = 0; i < op->param_count; i++) {
        if (args[i].kind != CLT_ARG_TENSOR) {
            terms[i] = clt_constant_term(&args[i]);
            continue;
        }
        views[++inputs] = &args[i].tensor->view;
        CLT_TRY(clt_check_context(views[inputs], op->params[i].name, clt_view_context(views[1])));
        terms[i] = clt_load_term(&program, inputs, views[inputs]);
    }
    clt_term value;
    CLT_TRY(clt_emit(&value, &program, op, terms));
    CLT_TRY(clt_check_can_hold(results->items[0], value.dtype));

    clt_view result;
    result.dtype = value.dtype;
    CLT_TRY(clt_broadcast(&result, views + 1, inputs));
    clt_target target;
    CLT_TRY(clt_open_target(&target, results->items, "out", &result, views + 1, inputs));
    views[0] = target.view;
    clt_program_store(&program, clt_program_cast(&program, value.step, views[0]->dtype), 0);
    const clt_status status = clt_run_program(&program, views, 1 + inputs);
    if (status == CLT_ZERO_DIVISION)
        clt_set_error("integer division by zero: other is or holds 0 as %s",
                      clt_dtype_name(value.dtype));
    return clt_close_target(&target, status);
}

static bool takes_two_numbers(const clt_op *op) {
    const int which = ((const clt_op_row *)op)->which;
    return op->family == CLT_FAMILY_ELEMENTWISE &&
           (which == CLT_OP_add || which == CLT_OP_sub || which == CLT_OP_mul ||
            which == CLT_OP_div || which == CLT_OP_floor_divide);
}

static clt_status place_numbers(clt_arg *args, const clt_op *op, clt_context *context) {
    CLT_REQUIRE(args);
    CLT_REQUIRE(op);
    if (!takes_two_numbers(op) || args[0].kind != CLT_ARG_SCALAR || args[1].kind != CLT_ARG_SCALAR)
        return CLT_OK;
    CLT_TRY(clt_check_arg(&op->params[0], &args[0]));
    const clt_dtype dtype = clt_dtype_of_scalar(args[0].scalar);
    if (dtype == CLT_INT64) /* a float beyond float32 becomes infinite, as any operand does */
        CLT_TRY(clt_check_fits(args[0].scalar, dtype, "input"));
    const clt_value value = clt_value_of(args[0].scalar, dtype);
    clt_tensor *tensor = NULL;
    CLT_TRY(clt_from_data(&tensor, context, dtype, 0, NULL, &value));
    args[0] = clt_tensor_arg(tensor);
    return CLT_OK;
}

clt_status clt_place_numbers(clt_arg *args, const clt_op *op, clt_context *context) {
    return CLT_PUBLIC_CALL(op ? op->name : "call", place_numbers(args, op, context));
}
