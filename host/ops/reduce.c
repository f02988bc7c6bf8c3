/* The reductions' rules: which dims they reduce, and the dtype and layout of their results. */
#include "ops/reduce.h"

#include "ops/reduce_launches.h"
#include "ops/rows.h"
#include "ops/rules.h"
#include "ops/run.h"
#include "ops/views.h"

typedef struct {
    clt_reduction_op op;
    const clt_view *input;
    unsigned dims;
    int64_t count; /* of the elements behind each result */
    clt_routine routine;
    clt_dtype dtype; /* of the values */
} reduction;

static bool is_test(const reduction *call) {
    return call->op == CLT_OP_any || call->op == CLT_OP_all;
}

/* Integers wrap alike before or after a sum, and a 16-bit float is added as a float32 anyway. */
static clt_dtype dtype_to_reduce(const reduction *call) {
    const clt_dtype own = call->input->dtype;
    if (is_test(call))
        return CLT_BOOL;
    const bool integers =
        clt_kind_of(own) != CLT_KIND_FLOAT && clt_kind_of(call->dtype) == CLT_KIND_INTEGER;
    return integers || clt_compute_dtype(own) == call->dtype ? own : call->dtype;
}

/* The order of a float sum follows this order of dims, so it must not depend on the sizes of the
 * dims that are kept. Those would break ties between equal strides. */
static void order_dims(int *order, const reduction *call) {
    clt_view one_result = *call->input;
    for (int dim = 0; dim < one_result.rank; dim++)
        one_result.sizes[dim] = call->dims >> dim & 1 ? one_result.sizes[dim] : 1;
    clt_memory_order(order, &one_result, (const clt_view *[]){&one_result}, 1);
    /* A position in the whole input counts in row-major order. */
    if (call->routine == CLT_ROUTINE_BEST && __builtin_popcount(call->dims) > 1) {
        for (int i = 0; i < one_result.rank; i++)
            order[i] = one_result.rank - 1 - i;
    }
}

static clt_status compute(const reduction *call, const int *order, const clt_outputs *outputs) {
    if (clt_view_count(outputs->values) == 0)
        return CLT_OK;
    if (call->count == 0)
        return clt_fill_view(outputs->values, call->op == CLT_OP_mean
                                                  ? clt_float(NAN)
                                                  : clt_bool(call->op == CLT_OP_all));
    const bool smallest = call->op == CLT_OP_amin || call->op == CLT_OP_all ||
                          call->op == CLT_OP_argmin || call->op == CLT_OP_min;
    const clt_reduction plan = {.routine = call->routine,
                                .ranking = smallest ? CLT_SMALLEST : CLT_LARGEST,
                                .dims = call->dims,
                                .order = order,
                                .dtype = dtype_to_reduce(call),
                                .divisor = call->op == CLT_OP_mean ? call->count : 0};
    return clt_reduce(&plan, call->input, outputs);
}

static clt_status read_dims(reduction *call, const clt_arg *dim) {
    const clt_view *input = call->input;
    call->dims = (1U << input->rank) - 1;
    if (dim->kind == CLT_ARG_INT)
        CLT_TRY(clt_wrap_dims(&call->dims, 1, &dim->integer, input));
    else if (dim->kind && (dim->ints.count > 0 || is_test(call)))
        CLT_TRY(clt_wrap_dims(&call->dims, dim->ints.count, dim->ints.values, input));
    call->count = 1;
    for (int i = 0; i < input->rank; i++)
        call->count *= call->dims >> i & 1 ? input->sizes[i] : 1;
    if (call->count == 0 && call->routine != CLT_ROUTINE_SUM && !is_test(call))
        return clt_fail(CLT_BAD_SHAPE, "the input %s has no elements along the dims to reduce",
                        clt_view_shape(input).text);
    return CLT_OK;
}

static clt_status choose_dtype(reduction *call, const clt_arg *args, const clt_tensor *out) {
    const clt_dtype own = call->dtype = call->input->dtype;
    if (is_test(call))
        call->dtype = own == CLT_UINT8 && !(out && out->view.dtype == CLT_BOOL) ? own : CLT_BOOL;
    if (call->routine != CLT_ROUTINE_SUM)
        return CLT_OK;
    if (args[3].kind || out)
        call->dtype = args[3].kind ? args[3].dtype : out->view.dtype;
    else if (call->op == CLT_OP_sum && clt_kind_of(own) != CLT_KIND_FLOAT)
        call->dtype = CLT_INT64;
    if (call->op == CLT_OP_mean && clt_kind_of(call->dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the result would be %s; give a float dtype",
                        clt_dtype_name(call->dtype));
    CLT_TRY(clt_check_arithmetic(own, "input"));
    return clt_check_arithmetic(call->dtype, "the result");
}

/* Outs for the values and for the indices, in that order. */
static clt_status reduce_into(clt_tensor **values, clt_tensor **indices, reduction *call,
                              bool keepdim) {
    int order[CLT_MAX_RANK];
    order_dims(order, call);
    clt_view layout = *call->input;
    layout.dtype = call->dtype;
    for (int dim = 0; dim < layout.rank; dim++)
        layout.sizes[dim] = call->dims >> dim & 1 ? 1 : layout.sizes[dim];
    clt_view_pack(&layout, order);
    clt_view_remove_dims(&layout, keepdim ? 0 : call->dims);
    clt_outputs outputs;
    clt_status status = clt_open_outputs(&outputs, values, indices, &layout, &call->input, 1);
    if (status == CLT_OK)
        status = compute(call, order, &outputs);
    return clt_close_outputs(&outputs, status);
}

clt_status clt_call_reduction(clt_tensor_list *results, const clt_arg *args, int which) {
    const bool pair = (which == CLT_OP_max || which == CLT_OP_min) && args[1].kind;
    const bool positions = which == CLT_OP_argmax || which == CLT_OP_argmin;
    reduction call;
    call.op = which;
    call.input = &args[0].tensor->view;
    call.routine = which <= CLT_OP_mean ? CLT_ROUTINE_SUM
                   : pair || positions  ? CLT_ROUTINE_BEST
                                        : CLT_ROUTINE_EXTREME;
    CLT_TRY(read_dims(&call, &args[1]));
    CLT_TRY(choose_dtype(&call, args, results->items[0]));
    if (!pair && results->items[1])
        return clt_fail(CLT_BAD_ARGUMENT, "an out for the indices needs a dim");
    results->count = pair ? 2 : 1;
    const bool keepdim = clt_flag_or(&args[2], false);
    if (!positions)
        return reduce_into(results->items, pair ? &results->items[1] : NULL, &call, keepdim);
    clt_tensor *values = NULL;
    const clt_status status = reduce_into(&values, results->items, &call, keepdim);
    clt_release(values);
    return status;
}
