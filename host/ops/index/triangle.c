/* tril and triu, which compare each element's row with its column. */
#include "ops/create/arange_kernel.h"
#include "ops/index/index.h"
#include "program/run.h"

enum { INPUT_PARAM, DIAGONAL_PARAM };

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    if (input->rank < 2)
        return clt_fail(CLT_BAD_SHAPE, "the input has shape %s, and must have at least two dims",
                        clt_view_shape(input).text);
    return clt_infer_changed_input(call);
}

/* Keeps the elements where `lower` is at most `upper`. */
static clt_status keep_ordered(const clt_view *result, const clt_view *input, const clt_view *lower,
                               const clt_view *upper) {
    const clt_dtype bits = clt_bits_dtype(input->dtype);
    clt_program program;
    clt_program_init(&program);
    const int element = clt_program_load(&program, 1, bits);
    const int left = clt_program_load(&program, 2, lower->dtype);
    const int right = clt_program_load(&program, 3, upper->dtype);
    const int zero = clt_program_scalar(&program, (clt_value){.u64 = 0}, bits);
    const int is_kept = clt_program_op(&program, CLT_STEP_LESS_OR_EQUAL, (int[]){left, right, 0});
    clt_program_store(
        &program, clt_program_op(&program, CLT_STEP_CHOICE, (int[]){element, zero, is_kept}), 0);
    return clt_run_program(&program, (const clt_view *[]){result, input, lower, upper}, 4);
}

/* `numbers` counts up from 0. Stretches of it number the rows and the columns, so that the two are
 * equal on the diagonal. */
static clt_status keep_triangle(const clt_op_call *call, const clt_view *result,
                                const clt_view *numbers) {
    const int64_t height = result->sizes[result->rank - 2];
    const int64_t width = result->sizes[result->rank - 1];
    const int64_t diagonal =
        clt_smaller(clt_larger(clt_arg_of(call, DIAGONAL_PARAM)->integer, -height), width);
    clt_view rows = *numbers;
    clt_view columns = *numbers;
    clt_view_narrow(&rows, 0, clt_larger(diagonal, 0), height);
    clt_view_narrow(&columns, 0, clt_larger(-diagonal, 0), width);
    clt_view_add_dim(&rows, 1);
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const bool is_lower = call->row->which == CLT_OP_tril || call->row->which == CLT_OP_tril_;
    return is_lower ? keep_ordered(result, input, &columns, &rows)
                    : keep_ordered(result, input, &rows, &columns);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view *result = outputs[0];
    const int64_t count = result->sizes[result->rank - 2] + result->sizes[result->rank - 1];
    clt_view layout;
    clt_tensor *numbers = NULL;
    CLT_TRY(clt_view_init(&layout, count <= INT32_MAX ? CLT_INT32 : CLT_INT64, 1, &count));
    CLT_TRY(clt_tensor_allocate(&numbers, call->context, &layout));
    clt_status status =
        clt_launch_arange(&numbers->view, (clt_value){.i64 = 0}, (clt_value){.i64 = 1});
    if (status == CLT_OK)
        status = keep_triangle(call, result, &numbers->view);
    clt_release(numbers);
    return status;
}

const clt_op_logic clt_triangle_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_ANYTHING};
