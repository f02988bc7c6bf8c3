/* gather, and index_select, which is a gather whose index repeats along the other dims. */
#include "ops/index/gather_kernel.h"
#include "ops/index/index.h"
#include "ops/reduce/index_range.h"
#include "ops/target.h"
#include "program/run.h"

/* The views have at least one dim. */
static clt_status compute(const clt_view *out, const clt_view *input, int dim,
                          const clt_view *given, bool selects) {
    clt_view index = *given;
    clt_tensor *widened = NULL;
    clt_status status = input->sizes[dim] ? CLT_OK : CLT_BAD_INDEX;
    if (status == CLT_OK && index.dtype != CLT_INT64)
        status = clt_make_dense(&index, &widened, CLT_INT64, NULL);
    for (int after = dim + 1; selects && after < input->rank; after++)
        clt_view_add_dim(&index, index.rank);
    if (status == CLT_OK)
        status = clt_launch_gather(out, input, dim, &index);
    clt_release(widened);
    return status == CLT_BAD_INDEX ? clt_report_bad_index(given, "index", 0, input->sizes[dim])
                                   : status;
}

static clt_status find_layout(clt_view *layout, const clt_view *input, int dim,
                              const clt_view *index, bool selects) {
    const clt_view source = clt_with_a_dim(input);
    const clt_view positions = clt_with_a_dim(index);
    CLT_TRY(clt_check_index_dtype(index, "index"));
    bool fits = selects ? positions.rank == 1 && (input->rank > 0 || positions.sizes[0] == 1)
                        : positions.rank == source.rank;
    for (int d = 0; !selects && fits && d < source.rank; d++)
        fits = d == dim || positions.sizes[d] <= source.sizes[d];
    /* gather reads nothing for an empty index, so any shape will do. */
    if (!fits && (selects || clt_view_count(index) > 0))
        return clt_fail(CLT_BAD_SHAPE, "index %s does not suit the input %s: it must %s",
                        clt_view_shape(index).text, clt_view_shape(input).text,
                        selects ? "be a list of positions"
                                : "have as many dims, and be no longer along the others");
    *layout = selects ? *input : *index;
    layout->sizes[dim] = selects ? positions.sizes[0] : layout->sizes[dim];
    layout->dtype = input->dtype;
    CLT_TRY(clt_check_sizes(layout));
    clt_view_pack(layout, NULL);
    return CLT_OK;
}

enum { INPUT_PARAM, DIM_PARAM, INDEX_PARAM };

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_view *index = clt_view_arg(call, INDEX_PARAM);
    int *dim = CLT_NOTES(int, call);
    CLT_TRY(clt_check_context(index, "index", call->context));
    CLT_TRY(clt_wrap_any_dim(dim, call->args[DIM_PARAM].integer, input));
    return find_layout(&call->results[0], input, *dim, index,
                       call->row->which == CLT_OP_index_select);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view out = clt_with_a_dim(outputs[0]);
    const clt_view input = clt_with_a_dim(clt_view_arg(call, INPUT_PARAM));
    const clt_view index = clt_with_a_dim(clt_view_arg(call, INDEX_PARAM));
    const int dim = *CLT_NOTES(const int, call);
    if (clt_view_is_empty(&index))
        return CLT_OK;
    if (clt_view_is_empty(&out)) /* no kernel will look at the index */
        return clt_check_indices(&index, "index", 0, input.sizes[dim]);
    return compute(&out, &input, dim, &index, call->row->which == CLT_OP_index_select);
}

const clt_op_logic clt_gather_logic = {
    .infer = infer, .lower = lower, .lowers_empty_results = true};
