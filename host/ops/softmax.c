/* Softmax: one routine where its lines suit that, and otherwise separate ops with the same bits. */
#include "ops/reduce.h"
#include "ops/run.h"

#include <cltensor/expression.h>

#include <stdio.h>

enum {
    LONGEST_TEAM_LINE = 8 * CLT_SPAN,
    LONGEST_TILE_LINE = CLT_SPAN * CLT_SPAN,
    WORK_PER_BYTE = 8
};

static clt_status run_separate_ops(const clt_view *out, const clt_view *source, int dim) {
    const clt_tensor input = {.view = *source};
    clt_tensor target = {.view = *out};
    const clt_dims along = {1, {dim}, true};
    char weigh[64];
    snprintf(weigh, sizeof weigh, "x, peak: exp(to(x, %s) - peak)",
             clt_dtype_name(clt_compute_dtype(source->dtype)));
    clt_tensor *peak = NULL;
    clt_tensor *weights = NULL;
    clt_tensor *total = NULL;
    clt_status status = clt_amax(&peak, &input, along);
    if (status == CLT_OK)
        status = clt_fused(&weights, weigh, 2,
                           (clt_arg[]){clt_tensor_arg(&input), clt_tensor_arg(peak)});
    if (status == CLT_OK)
        status = clt_sum(&total, weights, along);
    if (status == CLT_OK)
        status = clt_reciprocal(&total, total);
    if (status == CLT_OK)
        status = clt_mul(&(clt_tensor *){&target}, weights, total);
    clt_release(peak);
    clt_release(weights);
    clt_release(total);
    return status;
}

/* Returns false if a tile cannot take these lines, or would be slow on them. */
static bool plan_scratch(clt_task *task) {
    const clt_lines *lines = &task->geometry.lines;
    const int size = clt_item_size(task->dtype);
    const int wide_size = clt_item_size(clt_compute_dtype(task->dtype));
    if (clt_tile_is_a_line(lines))
        task->scratch_bytes = (size_t)(size == wide_size ? clt_divide_up(lines->length, CLT_SPAN)
                                                         : CLT_SPAN + lines->length) *
                              wide_size;
    else if (lines->length > CLT_SPAN || lines->width < 4)
        return false;
    return task->scratch_bytes <= CLT_POOL_SCRATCH_BYTES;
}

static clt_status plan_routine(bool *suits, clt_task *task) {
    const clt_lines *lines = &task->geometry.lines;
    const int64_t longest = task->shape == CLT_SHAPE_TEAM ? LONGEST_TEAM_LINE : LONGEST_TILE_LINE;
    *suits = false;
    if (task->shape == CLT_SHAPE_ONE || lines->length > longest)
        return CLT_OK;
    clt_cut_lines(task, lines->length, lines->length);
    CLT_TRY(clt_group_lines(task, true, clt_item_size(clt_compute_dtype(task->dtype))));
    task->work = clt_work(task->work, WORK_PER_BYTE);
    *suits = task->shape == CLT_SHAPE_TEAM || (task->shape == CLT_SHAPE_TILE && plan_scratch(task));
    return CLT_OK;
}

static clt_status compute(const clt_view *out, clt_stage *stage, int dim) {
    if (stage->values.dtype != out->dtype)
        CLT_TRY(clt_make_dense(&stage->values, &stage->owner, out->dtype, stage->order));
    clt_task task;
    clt_begin_task(&task, clt_view_context(out), CLT_ROUTINE_SOFTMAX, out->dtype);
    CLT_TRY(clt_stage_lines(&task.geometry.lines, stage, 1U << dim));
    bool suits = false;
    CLT_TRY(plan_routine(&suits, &task));
    return suits ? clt_run_task(&task, &stage->values, NULL, out, NULL)
                 : run_separate_ops(out, &stage->values, dim);
}

clt_status clt_call_softmax(clt_tensor_list *results, const clt_arg *args, CLT_UNUSED int which) {
    const clt_view *input = &args[0].tensor->view;
    int dim = 0;
    CLT_TRY(clt_wrap_any_dim(&dim, args[1].integer, input));
    clt_view layout = *input;
    layout.dtype = args[2].kind ? args[2].dtype : input->dtype;
    if (clt_kind_of(layout.dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the result would be %s; give a float dtype",
                        clt_dtype_name(layout.dtype));
    clt_stage stage;
    int order[CLT_MAX_RANK];
    clt_memory_order(order, input, &input, 1);
    clt_open_stage(&stage, input, order);
    clt_view_pack(&layout, stage.order);
    clt_outputs outputs;
    clt_status status = clt_open_outputs(&outputs, results->items, NULL, &layout, &input, 1);
    if (status == CLT_OK && clt_view_count(&layout) > 0)
        status = compute(outputs.values, &stage, dim);
    return clt_close_stage(&stage, clt_close_outputs(&outputs, status));
}
