/* The reductions' rules: which dims they reduce, and the dtype and layout of their results. */
#include "ops/rules.h"
#include "ops/reduce/ops.h"
#include "ops/reduce/reduce.h"
#include "program/run.h"

enum { INPUT_PARAM, DIM_PARAM, KEEPDIM_PARAM, DTYPE_PARAM };

typedef struct {
    clt_reduction reduction;
    int64_t count; /* of the elements behind each result */
} reduction_notes;

static bool is_truth_test(clt_reduction_op op) {
    return op == CLT_OP_any || op == CLT_OP_all;
}

static bool gives_positions_alone(clt_reduction_op op) {
    return op == CLT_OP_argmax || op == CLT_OP_argmin;
}

static bool gives_values_and_positions(const clt_op_call *call) {
    const clt_reduction_op op = call->row->which;
    return (op == CLT_OP_max || op == CLT_OP_min) && call->args[DIM_PARAM].kind != CLT_ARG_ABSENT;
}

static clt_reduction_kind kind_of(const clt_op_call *call) {
    const clt_reduction_op op = call->row->which;
    if (op == CLT_OP_sum || op == CLT_OP_mean)
        return CLT_REDUCE_SUM;
    return gives_positions_alone(op) || gives_values_and_positions(call) ? CLT_REDUCE_POSITION
                                                                         : CLT_REDUCE_EXTREME;
}

static clt_ranking ranking_of(clt_reduction_op op) {
    const bool smallest =
        op == CLT_OP_amin || op == CLT_OP_all || op == CLT_OP_argmin || op == CLT_OP_min;
    return smallest ? CLT_SMALLEST : CLT_LARGEST;
}

/* An empty list means every dim, except to any and all. */
static clt_status read_dims(unsigned *dims, const clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_arg *dim = &call->args[DIM_PARAM];
    if (dim->kind == CLT_ARG_INT)
        return clt_wrap_dims(dims, 1, &dim->integer, input);
    if (dim->kind == CLT_ARG_INTS && (dim->ints.count > 0 || is_truth_test(call->row->which)))
        return clt_wrap_dims(dims, dim->ints.count, dim->ints.values, input);
    *dims = (1U << input->rank) - 1;
    return CLT_OK;
}

static clt_status choose_dtype_of_sum(clt_dtype *dtype, const clt_op_call *call) {
    const clt_dtype own = clt_view_arg(call, INPUT_PARAM)->dtype;
    const bool is_mean = call->row->which == CLT_OP_mean;
    if (call->args[DTYPE_PARAM].kind != CLT_ARG_ABSENT)
        *dtype = call->args[DTYPE_PARAM].dtype;
    else if (call->outs[0])
        *dtype = call->outs[0]->view.dtype;
    else
        *dtype = is_mean || clt_kind_of(own) == CLT_KIND_FLOAT ? own : CLT_INT64;
    if (is_mean && clt_kind_of(*dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the result would be %s; give a float dtype",
                        clt_dtype_name(*dtype));
    CLT_TRY(clt_check_arithmetic(own, "input"));
    return clt_check_arithmetic(*dtype, "the result");
}

/* Gives the result's dtype, and the one that the input is cast to first. */
static clt_status choose_dtypes(clt_dtype *result, clt_reduction *reduction,
                                const clt_op_call *call) {
    const clt_reduction_op op = call->row->which;
    const clt_dtype own = clt_view_arg(call, INPUT_PARAM)->dtype;
    reduction->dtype = own;
    *result = gives_positions_alone(op) ? CLT_INT64 : own;
    if (is_truth_test(op)) { /* as in PyTorch, uint8 stays uint8 */
        const bool out_is_bool = call->outs[0] && call->outs[0]->view.dtype == CLT_BOOL;
        *result = own == CLT_UINT8 && !out_is_bool ? CLT_UINT8 : CLT_BOOL;
        reduction->dtype = CLT_BOOL;
    } else if (reduction->kind == CLT_REDUCE_SUM) {
        CLT_TRY(choose_dtype_of_sum(result, call));
        /* Integers wrap alike before or after a sum, and a 16-bit float is added as a float32. */
        const bool are_integers =
            clt_kind_of(own) != CLT_KIND_FLOAT && clt_kind_of(*result) == CLT_KIND_INTEGER;
        reduction->dtype = are_integers || clt_compute_dtype(own) == *result ? own : *result;
    }
    return CLT_OK;
}

static clt_status infer(clt_op_call *call) {
    const clt_reduction_op op = call->row->which;
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    reduction_notes *notes = CLT_NOTES(reduction_notes, call);
    clt_reduction *reduction = &notes->reduction;
    reduction->kind = kind_of(call);
    reduction->ranking = ranking_of(op);
    reduction->first_kernel = reduction->later_kernel = NULL;
    CLT_TRY(read_dims(&reduction->dims, call));
    notes->count = 1;
    for (int dim = 0; dim < input->rank; dim++)
        notes->count *= reduction->dims >> dim & 1 ? input->sizes[dim] : 1;
    if (notes->count == 0 && reduction->kind != CLT_REDUCE_SUM && !is_truth_test(op))
        return clt_fail(CLT_BAD_SHAPE, "the input %s has no elements along the dims to reduce",
                        clt_view_shape(input).text);
    reduction->divisor = op == CLT_OP_mean ? notes->count : 0;

    clt_view *result = &call->results[0];
    clt_lay_out_reduction(reduction, result, input);
    CLT_TRY(choose_dtypes(&result->dtype, reduction, call));
    if (!clt_arg_of(call, KEEPDIM_PARAM)->flag)
        clt_view_remove_dims(result, reduction->dims);
    if (gives_values_and_positions(call))
        clt_infer_indices(call);
    else if (call->outs[1])
        return clt_fail(CLT_BAD_ARGUMENT, "an out for the indices needs a dim");
    return CLT_OK;
}

/* The kernel writes the extremes too, so they go to a temporary. */
static clt_status find_positions(const clt_reduction *reduction, const clt_view *input,
                                 const clt_view *positions) {
    clt_tensor *values = NULL;
    CLT_TRY(clt_tensor_like(&values, clt_view_context(input), input->dtype, positions));
    const clt_status status =
        clt_reduce(reduction, input, &(clt_reduced){&values->view, positions});
    clt_release(values);
    return status;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_reduction_op op = call->row->which;
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const reduction_notes *notes = CLT_NOTES(const reduction_notes, call);
    if (notes->count == 0)
        return clt_fill_view(outputs[0],
                             op == CLT_OP_mean ? clt_float(NAN) : clt_bool(op == CLT_OP_all));
    if (gives_positions_alone(op))
        return find_positions(&notes->reduction, input, outputs[0]);
    const clt_reduced reduced = {outputs[0], call->result_count > 1 ? outputs[1] : NULL};
    return clt_reduce(&notes->reduction, input, &reduced);
}

const clt_op_logic clt_reduction_logic = {.infer = infer, .lower = lower};
