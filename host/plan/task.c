#include "plan/task.h"

#include "core/error.h"

void clt_begin_task(clt_task *task, clt_context *context, clt_routine routine, clt_dtype dtype) {
    const bool on_cpu = context->device.profile < CLT_PROFILE_GPU ||
                        (dtype == CLT_FLOAT64 && !context->device.float64);
    task->context = context;
    task->routine = routine;
    task->dtype = dtype;
    task->workers = 2L * context->device.compute_units;
    task->scratch_bytes = 0;
    task->checks_indices = false;
    task->shape = on_cpu ? CLT_SHAPE_TILE : CLT_SHAPE_TEAM;
    if (context->kernels == CLT_KERNELS_REFERENCE)
        task->shape = CLT_SHAPE_ONE;
}

clt_status clt_size_team(int64_t *size, clt_task *task, int local_words) {
    *size = 0;
    if (task->shape != CLT_SHAPE_TEAM)
        return CLT_OK;
    CLT_TRY(task->context->backend->team_size(size, task->context, task,
                                              local_words * sizeof(uint64_t)));
    if (*size == 0)
        task->shape = CLT_SHAPE_ONE;
    return CLT_OK;
}

clt_status clt_run_task(clt_task *task, const clt_view *input, const clt_view *index,
                        const clt_view *values, const clt_view *indices) {
    const clt_view *const views[CLT_TASK_TENSORS] = {input, index, values, indices};
    for (int i = 0; i < CLT_TASK_TENSORS; i++) {
        const clt_view *view = views[i];
        task->tensors[i] = view ? (clt_task_tensor){view->storage->memory, view->offset,
                                                    clt_view_span(view), clt_item_size(view->dtype)}
                                : (clt_task_tensor){0};
    }
    return task->count ? task->context->backend->task(task->context, task) : CLT_OK;
}

clt_order clt_make_order(clt_dtype dtype, clt_ranking ranking) {
    const int bits = 8 * clt_item_size(dtype);
    const int64_t most = INT64_MAX >> (64 - bits);
    const int64_t flip = ranking == CLT_LARGEST ? 0 : -1;
    clt_order order = {.flip = flip, .lowest = ~most, .highest = most};
    if (!clt_dtypes[dtype].is_signed)
        order.flip ^= ~most;
    if (dtype == CLT_BOOL)
        *(flip ? &order.lowest : &order.highest) = 1 ^ order.flip;
    if (clt_kind_of(dtype) != CLT_KIND_FLOAT)
        return order;

    const int64_t infinity = clt_value_of(clt_float(INFINITY), dtype).i64;
    const int64_t nans = most - infinity; /* of each sign */
    const int64_t lowest_nan = infinity - nans + 1;
    order.fold = most;
    order.bias = ranking == CLT_SMALLEST_FIRST ? -nans : nans;
    if (ranking == CLT_SMALLEST_FIRST)
        order.lowest = ~lowest_nan;
    else
        order.highest = lowest_nan;
    order.high_zero = -order.bias;
    order.low_zero = order.high_zero - 1;
    return order;
}
