/* The gated linear unit, which is an elementwise program on the two halves of its input. */
#include "ops/elementwise/ops.h"
#include "program/run.h"

/* The call's notes are the dim. */
static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    if (clt_kind_of(input->dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, and must be a float",
                        clt_dtype_name(input->dtype));
    int *dim = CLT_NOTES(int, call);
    CLT_TRY(clt_wrap_dim(dim, clt_arg_of(call, 1)->integer, input));
    if (input->sizes[*dim] % 2 != 0)
        return clt_fail(CLT_BAD_SHAPE, "the input %s has an odd size along dim %d",
                        clt_view_shape(input).text, *dim);
    clt_view half = *input;
    half.sizes[*dim] /= 2;
    call->results[0] = half;
    clt_view_pack_like(&call->results[0], (const clt_view *[]){&half}, 1);
    return CLT_OK;
}

static int load_widened(clt_program *program, int operand, clt_dtype dtype) {
    return clt_program_cast(program, clt_program_load(program, operand, dtype),
                            clt_compute_dtype(dtype));
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const int dim = *CLT_NOTES(const int, call);
    const int64_t half = outputs[0]->sizes[dim];
    clt_view values = *clt_view_arg(call, 0);
    clt_view gates = values;
    clt_view_narrow(&values, dim, 0, half);
    clt_view_narrow(&gates, dim, half, half);

    clt_program program;
    clt_program_init(&program);
    const int value = load_widened(&program, 1, values.dtype);
    const int gate = load_widened(&program, 2, gates.dtype);
    const int share = clt_program_op(&program, CLT_STEP_SIGMOID, (int[CLT_MAX_ARITY]){gate});
    const int gated = clt_program_op(&program, CLT_STEP_MUL, (int[CLT_MAX_ARITY]){value, share});
    clt_program_store(&program, clt_program_cast(&program, gated, values.dtype), 0);
    return clt_run_program(&program, (const clt_view *[]){outputs[0], &values, &gates}, 3);
}

const clt_op_logic clt_glu_logic = {.infer = infer, .lower = lower, .needs = CLT_WRITES_ANYTHING};
