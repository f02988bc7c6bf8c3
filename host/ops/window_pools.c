/* The pools that routines run: averages, and adaptive max-pool. */
#include "ops/pool.h"
#include "ops/run.h"
#include "plan/task.h"

enum {
    ROW_ELEMENTS = 4096, /* a tile's rows of input stay in the first-level cache */
    MOST_COLUMNS = 1024,
    TILE_ELEMENTS = 1 << 15,
    BYTES_PER_COLUMN = 24,  /* of scratch: a clt_window */
    BYTES_PER_ELEMENT = 28, /* of scratch, for either routine's arrays */
};

static int64_t row_span(const clt_pool_dim *width, int64_t outputs) {
    return width->taps ? (outputs - 1) * width->stride + width->taps
                       : clt_divide_up(outputs * width->input_size, width->output_size) + 1;
}

/* Returns false if even one window is too wide for a tile. */
static bool cut_tiles(clt_task *task) {
    clt_windows *windows = &task->geometry.windows;
    const clt_pool_dim *dims = windows->pool.dims;
    const int64_t lanes = dims[CLT_LANE].input_size;
    int64_t columns = clt_smaller(dims[CLT_WIDTH].output_size, MOST_COLUMNS);
    while (columns > 1 && row_span(&dims[CLT_WIDTH], columns) > ROW_ELEMENTS / lanes)
        columns = clt_divide_up(columns, 2);
    const int64_t elements = clt_work(row_span(&dims[CLT_WIDTH], columns), lanes);
    if (elements > 2L * ROW_ELEMENTS)
        return false;
    windows->columns = columns;
    windows->capacity = clt_round_up(clt_larger(elements, columns), 16);
    windows->rows =
        clt_larger(TILE_ELEMENTS / windows->capacity /
                       clt_divide_up(dims[CLT_HEIGHT].input_size, dims[CLT_HEIGHT].output_size),
                   1);
    task->scratch_bytes = (size_t)(clt_round_up(columns * BYTES_PER_COLUMN, 64) +
                                   windows->capacity * BYTES_PER_ELEMENT);
    task->count = dims[CLT_BATCH].output_size * dims[CLT_GROUP].output_size *
                  dims[CLT_DEPTH].output_size *
                  clt_divide_up(dims[CLT_HEIGHT].output_size, windows->rows) *
                  clt_divide_up(dims[CLT_WIDTH].output_size, columns);
    return true;
}

static clt_status launch(clt_task *task, const clt_pooling *call, const clt_view *input,
                         const clt_outputs *outputs) {
    clt_pool_plan plan;
    clt_make_pool_plan(&plan, call->windows, call->pooled, input, outputs->values, NULL);
    task->geometry.windows.pool = plan.geometry;
    task->work = clt_work(clt_larger(clt_view_count(input), plan.geometry.count),
                          6L * clt_item_size(input->dtype));
    if (task->shape != CLT_SHAPE_TILE || !cut_tiles(task)) {
        task->shape = CLT_SHAPE_ONE;
        task->count = plan.geometry.count;
    }
    return clt_run_task(task, input, NULL, outputs->values, outputs->indices);
}

static clt_status run(clt_tensor **out, clt_tensor **indices, clt_task *task,
                      const clt_pooling *call) {
    clt_view input = *call->input;
    clt_tensor *copy = NULL;
    int order[CLT_MAX_RANK];
    clt_outputs outputs = {0};
    clt_status status = CLT_OK;
    if (!clt_pool_order(order, &input, call->pooled) && task->shape == CLT_SHAPE_TILE) {
        status = clt_make_dense(&input, &copy, input.dtype, order);
        clt_pool_order(order, &input, call->pooled);
    }
    clt_view layout = call->result;
    clt_view_pack(&layout, order);
    if (status == CLT_OK)
        status = clt_open_outputs(&outputs, out, indices, &layout, &call->input, 1);
    if (status == CLT_OK && clt_view_count(&layout) > 0)
        status = launch(task, call, &input, &outputs);
    clt_release(copy);
    return clt_close_outputs(&outputs, status);
}

static clt_status refuse_dtype(const clt_pooling *call) {
    return clt_fail(CLT_BAD_DTYPE, "the input is %s, which this op does not take",
                    clt_dtype_name(call->input->dtype));
}

/* params is NULL for an adaptive pool. */
clt_status clt_average_pool(clt_tensor **out, const clt_pooling *call,
                            const clt_pool_params *params) {
    const clt_dtype dtype = call->input->dtype;
    if (clt_kind_of(dtype) != CLT_KIND_FLOAT && (dtype != CLT_INT64 || !params))
        return refuse_dtype(call);
    const bool is_global =
        !params && call->windows[0].output_size == 1 && call->windows[1].output_size == 1;
    if (is_global && (!*out || (*out)->view.dtype == dtype))
        return clt_mean(out, &(clt_tensor){.view = *call->input}, (clt_dims){2, {-2, -1}, true});
    clt_task task;
    clt_begin_task(&task, clt_view_context(call->input), CLT_ROUTINE_AVERAGE, dtype);
    task.geometry.windows = (clt_windows){.divisor = params ? params->divisor_override : 0,
                                          .counts_padding = params && !params->exclude_pad};
    return run(out, NULL, &task, call);
}

clt_status clt_adaptive_max_pool(clt_tensor **out, clt_tensor **indices, const clt_pooling *call) {
    const clt_dtype dtype = call->input->dtype;
    if (clt_kind_of(dtype) != CLT_KIND_FLOAT)
        return refuse_dtype(call);
    clt_pooling regular = *call;
    bool is_regular = true;
    for (clt_pool_dim *dim = regular.windows; dim < regular.windows + 2; dim++) {
        is_regular &= dim->output_size > 0 && dim->input_size % dim->output_size == 0;
        dim->taps = dim->stride = is_regular ? dim->input_size / dim->output_size : 0;
    }
    if (is_regular)
        return clt_max_pool(out, indices, &regular);

    clt_task task;
    clt_begin_task(&task, clt_view_context(call->input), CLT_ROUTINE_ADAPTIVE_MAX,
                   clt_bits_dtype(dtype));
    task.geometry.windows = (clt_windows){.order = clt_make_order(dtype, CLT_LARGEST)};
    clt_tensor *unwanted = NULL;
    const clt_status status = run(out, indices ? indices : &unwanted, &task, call);
    clt_release(unwanted);
    return status;
}
