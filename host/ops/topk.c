/* Top-k: the best of each part of a line, and then merges of those lists. */
#include "ops/reduce.h"
#include "ops/rows.h"
#include "ops/run.h"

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

static clt_status compute(clt_stage *stage, const clt_outputs *outputs, unsigned dim, int64_t k,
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
        CLT_TRY(
            clt_advance_stage(stage, &task, lists == 1 ? outputs : NULL, dim, lists * room, dtype));
        if (lists == 1)
            return CLT_OK;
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

clt_status clt_call_topk(clt_tensor_list *results, const clt_arg *args, CLT_UNUSED int which) {
    const clt_view *input = &args[0].tensor->view;
    const int64_t k = args[1].integer;
    int dim = 0;
    CLT_TRY(clt_wrap_any_dim(&dim, clt_integer_or(&args[2], -1), input));
    if (k < !input->rank || k > (input->rank ? input->sizes[dim] : 1))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "k is %" PRId64 ", which is out of range for dim %d of %s", k, dim,
                        clt_view_shape(input).text);
    clt_stage stage;
    clt_open_stage(&stage, input);
    clt_view layout = *input;
    layout.sizes[dim] = k;
    clt_view_pack(&layout, stage.order);
    results->count = 2;
    clt_outputs outputs;
    clt_status status =
        clt_open_outputs(&outputs, results->items, &results->items[1], &layout, &input, 1);
    if (status == CLT_OK && clt_view_count(&layout) > 0)
        status = compute(&stage, &outputs, 1U << dim, k, clt_flag_or(&args[3], true));
    return clt_close_stage(&stage, clt_close_outputs(&outputs, status));
}
