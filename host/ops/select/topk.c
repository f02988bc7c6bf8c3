/* The ops top-k and sort: they check the arguments, and find the input's lines. */
#include "ops/reduce/batches.h"
#include "ops/reduce/order.h"
#include "ops/reduce/stage.h"
#include "ops/select/ops.h"
#include "ops/select/select.h"

#include <inttypes.h>

typedef struct {
    int64_t k;
    unsigned dim; /* as a bit */
    bool largest;
    int order[CLT_MAX_RANK];
} selection;

static clt_status compute(const selection *call, clt_stage *stage, const clt_reduced *outputs) {
    clt_lines lines = {.k = call->k};
    CLT_TRY(clt_stage_lines(&lines, stage, call->dim));
    lines.order =
        clt_make_order(stage->values.dtype, call->largest ? CLT_LARGEST : CLT_SMALLEST_FIRST);
    const clt_lists results = {
        outputs->values, outputs->indices, {lines.k * lines.columns, lines.columns, 1}};
    return clt_select_best(&results, &stage->values, &lines);
}

static clt_status select_in_slab(const void *argument, const clt_view *slab,
                                 const clt_reduced *outputs) {
    const selection *call = argument;
    clt_stage stage;
    clt_open_stage(&stage, slab, call->order);
    return clt_close_stage(&stage, compute(call, &stage, outputs));
}

/* An input that is not lines as it lies is copied, and so goes in slabs. */
static clt_status select_all(const selection *call, const clt_view *input,
                             const clt_reduced *outputs) {
    clt_lines lines;
    if (clt_find_lines(&lines, input, call->order, call->dim))
        return select_in_slab(call, input, outputs);
    clt_slab_work work = {select_in_slab, call, call->order, 0};
    for (int i = input->rank - 1; 1U << call->order[i] != call->dim; i--)
        work.dims |= 1U << call->order[i];
    return clt_for_each_slab(&work, input, outputs);
}

/* Describes the values. */
static void infer_selection(clt_op_call *call, int64_t k, int dim, bool largest) {
    const clt_view *input = clt_view_arg(call, 0);
    selection *notes = CLT_NOTES(selection, call);
    *notes = (selection){.k = k, .dim = 1U << dim, .largest = largest};
    clt_memory_order(notes->order, input, &input, 1);
    call->results[0] = *input;
    call->results[0].sizes[dim] = k;
    clt_view_pack(&call->results[0], notes->order);
}

static clt_status infer_topk(clt_op_call *call) {
    enum { INPUT_PARAM, K_PARAM, DIM_PARAM, LARGEST_PARAM };
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const int64_t k = call->args[K_PARAM].integer;
    int dim = 0;
    CLT_TRY(clt_wrap_any_dim(&dim, clt_arg_of(call, DIM_PARAM)->integer, input));
    const bool k_is_in_range = input->rank == 0 ? k == 1 : k >= 0 && k <= input->sizes[dim];
    if (!k_is_in_range)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "k is %" PRId64 ", which is out of range for dim %d of %s", k, dim,
                        clt_view_shape(input).text);
    infer_selection(call, k, dim, clt_arg_of(call, LARGEST_PARAM)->flag);
    clt_infer_indices(call);
    return CLT_OK;
}

/* A sort is the top-k of whole lines. */
static clt_status infer_sort(clt_op_call *call) {
    enum { INPUT_PARAM, DIM_PARAM, DESCENDING_PARAM };
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    int dim = 0;
    CLT_TRY(clt_wrap_any_dim(&dim, clt_arg_of(call, DIM_PARAM)->integer, input));
    infer_selection(call, input->rank ? input->sizes[dim] : 1, dim,
                    clt_arg_of(call, DESCENDING_PARAM)->flag);
    if (call->row->op.out_count == 1)
        call->results[0].dtype = CLT_INT64;
    else
        clt_infer_indices(call);
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    return select_all(CLT_NOTES(const selection, call), clt_view_arg(call, 0),
                      &(clt_reduced){outputs[0], outputs[1]});
}

/* The kernels write the values too, so they go to a temporary. */
static clt_status lower_argsort(const clt_op_call *call, const clt_view *const *outputs) {
    clt_tensor *values = NULL;
    CLT_TRY(clt_tensor_like(&values, call->context, clt_view_arg(call, 0)->dtype, outputs[0]));
    const clt_status status = lower(call, (const clt_view *[]){&values->view, outputs[0]});
    clt_release(values);
    return status;
}

const clt_op_logic clt_topk_logic = {.infer = infer_topk, .lower = lower};
const clt_op_logic clt_sort_logic = {.infer = infer_sort, .lower = lower};
const clt_op_logic clt_argsort_logic = {.infer = infer_sort, .lower = lower_argsort};
