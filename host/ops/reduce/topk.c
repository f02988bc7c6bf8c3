/* Top-k: the best of each part of a line, and then merges of those lists. */
#include "ops/reduce/batches.h"
#include "ops/reduce/ops.h"
#include "ops/reduce/stage.h"
#include "program/run.h"

#include <inttypes.h>

enum {
    SHORT_LINE = 32, /* for which one work-item is better than a team */
    /* On a CPU each part fills a heap afresh, so parts must be long beside k. */
    SPAN_PER_RESULT = 256,
    SHORTEST_SPAN = 1 << 15,
    ENTRY_WORK = 4096,
};

static int64_t choose_span(clt_task *task) {
    const clt_lines *lines = &task->geometry.lines;
    if (task->shape == CLT_SHAPE_TEAM)
        return clt_smaller(CLT_SPAN,
                           (int64_t)2 << (63 - __builtin_clzll((uint64_t)lines->length - 1)));
    const int64_t parts = task->shape == CLT_SHAPE_TILE
                              ? clt_divide_up(task->workers, lines->outer * lines->columns)
                              : 1;
    if (lines->from.line != 1)
        task->shape = CLT_SHAPE_ONE;
    const int64_t shortest = clt_larger(clt_work(lines->k, SPAN_PER_RESULT), SHORTEST_SPAN);
    return clt_divide_up(lines->length,
                         clt_larger(clt_smaller(parts, lines->length / shortest), 1));
}

typedef struct {
    int64_t k;
    unsigned dim; /* as a bit */
    bool largest;
    int order[CLT_MAX_RANK];
} selection;

/* Runs the task on the stage, and makes its lists, of this length in all, the next stage. */
static clt_status advance(clt_stage *stage, clt_task *task, unsigned dim, int64_t length) {
    clt_stage next;
    clt_status status = clt_open_next_stage(&next, stage, dim, length, stage->values.dtype, true);
    if (status == CLT_OK)
        status = clt_run_task(task, &stage->values, clt_stage_indices(stage), &next.values,
                              clt_stage_indices(&next));
    clt_replace_stage(stage, &next);
    return status;
}

static clt_status compute(clt_stage *stage, const clt_reduced *outputs, unsigned dim, int64_t k,
                          bool largest) {
    clt_context *context = clt_view_context(&stage->values);
    const clt_dtype dtype = stage->values.dtype;
    clt_task task;
    clt_lines *lines = &task.geometry.lines;
    clt_begin_task(&task, context, CLT_ROUTINE_TOP, clt_bits_dtype(dtype));
    CLT_TRY(clt_stage_lines(lines, stage, dim));
    lines->k = k;
    lines->order = clt_make_order(dtype, largest ? CLT_LARGEST : CLT_SMALLEST_FIRST);
    if (task.shape == CLT_SHAPE_TEAM && lines->length <= SHORT_LINE)
        task.shape = CLT_SHAPE_ONE;
    int64_t team_size = 0;
    CLT_TRY(clt_size_team(&team_size, &task, CLT_SORT_WORDS));
    const int64_t span = choose_span(&task);
    clt_cut_lines(&task, span, clt_smaller(k, span));
    task.work = clt_larger(task.work, clt_work(task.count * clt_smaller(k, span), ENTRY_WORK));
    for (int64_t lists = lines->parts, room = clt_smaller(k, span);;) {
        if (lists == 1)
            return clt_run_task(&task, &stage->values, clt_stage_indices(stage), outputs->values,
                                outputs->indices);
        CLT_TRY(advance(stage, &task, dim, lists * room));
        lines->span *= task.routine == CLT_ROUTINE_MERGE ? CLT_MERGED_LISTS : 1;
        task.routine = CLT_ROUTINE_MERGE;
        task.shape = CLT_SHAPE_ONE;
        task.count = lines->outer * lists * room * lines->columns;
        task.work = clt_work(task.count, ENTRY_WORK);
        lines->parts = lists;
        lines->from = lines->to;
        lists = clt_divide_up(lists, CLT_MERGED_LISTS);
        room = clt_smaller(k, lines->span * CLT_MERGED_LISTS);
        lines->to.outer = lists * room * lines->columns;
    }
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
