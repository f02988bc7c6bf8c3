/* One call of an elementwise op, which is a program of one op's steps. */
#include "ops/elementwise/ops.h"
#include "ops/target.h"
#include "program/run.h"

typedef struct {
    clt_program program;
    int input_count;
    const clt_view *inputs[CLT_MAX_ARITY]; /* the operands that are tensors */
    clt_view slopes;                       /* prelu's weight, as it broadcasts */
} elementwise_notes;

static clt_status refuse_zero_divisor(clt_dtype dtype) {
    return clt_fail(CLT_ZERO_DIVISION, "integer division by zero: other is or holds 0 as %s",
                    clt_dtype_name(dtype));
}

clt_status clt_align_with_channels(clt_view *aligned, const clt_view *weight,
                                   const clt_view *input) {
    const int64_t count = clt_view_count(weight);
    const int64_t channels = input->rank > 1 ? input->sizes[1] : 1;
    if (weight->rank > 1 || (count != 1 && count != channels))
        return clt_fail(CLT_BAD_SHAPE,
                        "weight has shape %s, and must list one slope, or one for each of the %lld "
                        "channels of the input %s",
                        clt_view_shape(weight).text, (long long)channels,
                        clt_view_shape(input).text);
    *aligned = *weight;
    if (count == 1)
        aligned->rank = 0;
    for (int dim = 2; count != 1 && dim < input->rank; dim++)
        clt_view_add_dim(aligned, aligned->rank);
    return CLT_OK;
}

CLT_FLATTEN static clt_status infer(clt_op_call *call) {
    const clt_op *op = &call->row->op;
    elementwise_notes *notes = CLT_NOTES(elementwise_notes, call);
    clt_program *program = &notes->program;
    clt_term terms[CLT_MAX_TERMS] = {0};
    clt_program_init(program);
    notes->input_count = 0;
    for (int i = 0; i < op->param_count; i++) {
        if (call->args[i].kind != CLT_ARG_TENSOR) {
            terms[i] = clt_constant_term(&call->args[i]);
            continue;
        }
        const clt_view *input = clt_view_arg(call, i);
        CLT_TRY(clt_check_context(input, op->params[i].name, call->context));
        if (op->params[i].role == CLT_ROLE_SLOPES) {
            CLT_TRY(clt_align_with_channels(&notes->slopes, input, clt_view_arg(call, 0)));
            input = &notes->slopes;
        }
        notes->inputs[notes->input_count++] = input;
        terms[i] = clt_load_term(program, notes->input_count, input); /* operand 0 is the output */
    }
    clt_term value;
    CLT_TRY(clt_emit(&value, program, op, terms));

    clt_view *result = &call->results[0];
    const clt_tensor *out = call->outs[0];
    result->dtype = value.dtype;
    CLT_TRY(clt_broadcast(result, notes->inputs, notes->input_count));
    if (!out) { /* any out can be written as it is, so only a new result needs strides */
        CLT_TRY(clt_check_sizes(result));
        clt_view_pack_like(result, notes->inputs, notes->input_count);
    }
    if (program->divides_by_zero && !clt_view_is_empty(result))
        return refuse_zero_divisor(value.dtype);
    const clt_dtype stored = out ? out->view.dtype : value.dtype;
    clt_program_store(program, clt_program_cast(program, value.step, stored), 0);
    return CLT_OK;
}

CLT_FLATTEN static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const elementwise_notes *notes = CLT_NOTES(const elementwise_notes, call);
    const clt_view *views[1 + CLT_MAX_ARITY] = {outputs[0]};
    for (int i = 0; i < notes->input_count; i++)
        views[1 + i] = notes->inputs[i];
    const clt_status status = clt_run_program(&notes->program, views, 1 + notes->input_count);
    return status == CLT_ZERO_DIVISION ? refuse_zero_divisor(call->results[0].dtype) : status;
}

const clt_op_logic clt_elementwise_logic = {.infer = infer,
                                            .lower = lower,
                                            .needs = CLT_WRITES_ANYTHING,
                                            .takes_other_dtypes = true,
                                            .lowers_empty_results = true};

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
