/* Top-k: the best of each part of a line, and then merges of those lists. */
#include "ops/reduce/batches.h"
#include "ops/reduce/order.h"
#include "ops/reduce/stage.h"
#include "ops/select/kernels.h"
#include "ops/select/ops.h"
#include "program/run.h"

#include <inttypes.h>

enum {
    /* On a CPU each part fills a heap afresh, so parts must be long beside k. */
    SPAN_PER_RESULT = 256,
    SHORTEST_SPAN = 1 << 15,
};

/* The length of the parts that each get a list of their own. */
static int64_t choose_span(const clt_context *context, clt_dtype dtype, const clt_lines *lines) {
    if (clt_is_tuned_for(context, dtype, CLT_ON_GPU) && lines->length > CLT_LONGEST_UNSORTED_LINE) {
        int64_t power_of_two = 1;
        while (power_of_two < clt_smaller(lines->length, CLT_SPAN))
            power_of_two *= 2;
        return power_of_two;
    }
    if (!clt_is_tuned_for(context, dtype, CLT_ON_CPU))
        return lines->length;
    const int64_t wanted_parts =
        clt_divide_up(context->processor.busy_items, lines->outer * lines->columns);
    const int64_t shortest = clt_larger(clt_work(lines->k, SPAN_PER_RESULT), SHORTEST_SPAN);
    const int64_t parts = clt_smaller(wanted_parts, lines->length / shortest);
    return clt_divide_up(lines->length, clt_larger(parts, 1));
}

typedef struct {
    int64_t k;
    unsigned dim; /* as a bit */
    bool largest;
    int order[CLT_MAX_RANK];
} selection;

/* Launches a kernel that makes this many lists for each line, with `room` entries in each. The
 * lists become the next stage. A single list is the result, and goes to the outputs. */
static clt_status make_lists(const clt_kernel *kernel, clt_lines *lines, int64_t lists,
                             int64_t room, clt_stage *stage, unsigned dim,
                             const clt_reduced *outputs) {
    const clt_dtype dtype = stage->values.dtype;
    lines->to.outer = lists * room * lines->columns;
    if (lists == 1)
        return clt_launch_on_stage(kernel, clt_bits_dtype(dtype), lines, stage, outputs->values,
                                   outputs->indices);
    clt_stage next;
    clt_status status = clt_open_next_stage(&next, stage, dim, lists * room, dtype, true);
    if (status == CLT_OK)
        status = clt_launch_on_stage(kernel, clt_bits_dtype(dtype), lines, stage, &next.values,
                                     clt_stage_indices(&next));
    clt_replace_stage(stage, &next);
    return status;
}

static clt_status compute(clt_stage *stage, const clt_reduced *outputs, unsigned dim, int64_t k,
                          bool largest) {
    const clt_dtype dtype = stage->values.dtype;
    clt_lines lines;
    CLT_TRY(clt_stage_lines(&lines, stage, dim));
    lines.k = k;
    lines.order = clt_make_order(dtype, largest ? CLT_LARGEST : CLT_SMALLEST_FIRST);
    const int64_t span =
        choose_span(clt_view_context(&stage->values), clt_bits_dtype(dtype), &lines);
    clt_cut_lines(&lines, span, clt_smaller(k, span));
    CLT_TRY(make_lists(&clt_topk_kernel, &lines, lines.parts, clt_smaller(k, span), stage, dim,
                       outputs));

    /* Each list stands for a part of the line, and a merged list for a part that is so much longer.
     */
    while (lines.parts > 1) {
        const int64_t merged_lists = clt_divide_up(lines.parts, CLT_MERGED_LISTS);
        const int64_t merged_span = lines.span * CLT_MERGED_LISTS;
        lines.from = lines.to;
        CLT_TRY(make_lists(&clt_merge_kernel, &lines, merged_lists, clt_smaller(k, merged_span),
                           stage, dim, outputs));
        lines.parts = merged_lists;
        lines.span = merged_span;
    }
    return CLT_OK;
}

static clt_status select_in_slab(const void *argument, const clt_view *slab,
                                 const clt_reduced *outputs) {
    const selection *call = argument;
    clt_stage stage;
    clt_open_stage(&stage, slab, call->order);
    return clt_close_stage(&stage, compute(&stage, outputs, call->dim, call->k, call->largest));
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

static clt_status infer(clt_op_call *call) {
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
    selection *notes = CLT_NOTES(selection, call);
    *notes =
        (selection){.k = k, .dim = 1U << dim, .largest = clt_arg_of(call, LARGEST_PARAM)->flag};
    clt_memory_order(notes->order, input, &input, 1);
    call->results[0] = *input;
    call->results[0].sizes[dim] = k;
    clt_view_pack(&call->results[0], notes->order);
    clt_infer_indices(call);
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    return select_all(CLT_NOTES(const selection, call), clt_view_arg(call, 0),
                      &(clt_reduced){outputs[0], outputs[1]});
}

const clt_op_logic clt_topk_logic = {.infer = infer, .lower = lower};
