/* Max-pool by the routine for small windows, where that suits. */
#include "kernels/small_windows.h"
#include "ops/pool/pool.h"
#include "plan/task.h"

enum {
    MOST_TAPS = 3,
    FEWEST_COMPILED = 1 << 16, /* outputs that pay for compiling the routine */
    MOST_ROWS = 64,
    TILE_OUTPUTS = 4096,
    WORK_PER_BYTE = 3,
};

/* No window of such a dim is all padding. */
static bool is_small(const clt_pool_dim *dim) {
    return dim->taps <= MOST_TAPS && dim->dilation <= dim->input_size;
}

static bool has_unit_stride(const clt_pool_geometry *pool, int dim, bool indexed) {
    return pool->input.strides[dim] == 1 && pool->values.strides[dim] == 1 &&
           (!indexed || pool->indices.strides[dim] == 1);
}

/* Returns false if the runs would be shorter than their loop's group, or there is no such loop. */
static bool find_runs(clt_small_windows *windows, bool indexed) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const int64_t lanes = pool->dims[CLT_LANE].output_size;
    windows->inner_first = windows->inner_end = 0;
    if (lanes > 1)
        return lanes >= CLT_WIDEST_GROUP && has_unit_stride(pool, CLT_LANE, indexed);
    const int64_t room = width->input_size + width->padding - (width->taps - 1) * width->dilation;
    windows->inner_first = clt_divide_up(width->padding, width->stride);
    windows->inner_end = clt_divide_up(clt_larger(room, 0), width->stride);
    const int64_t inner = windows->inner_end - windows->inner_first;
    if (!has_unit_stride(pool, CLT_WIDTH, indexed))
        return false;
    if (width->stride == 1)
        return inner >= CLT_WIDEST_GROUP;
    return width->stride == 2 && width->dilation == 1 && inner >= 4 &&
           width->taps >= clt_larger(2, pool->dims[CLT_HEIGHT].taps);
}

/* It leaves the depth as it is. */
static bool plan_task(clt_task *task, const clt_pool_geometry *pool, bool indexed) {
    clt_small_windows *windows = &task->geometry.small_windows;
    const clt_pool_dim *dims = pool->dims;
    windows->pool = *pool;
    if (!is_small(&dims[CLT_HEIGHT]) || !is_small(&dims[CLT_WIDTH]) || !find_runs(windows, indexed))
        return false;
    const int64_t row = dims[CLT_WIDTH].output_size * dims[CLT_LANE].output_size;
    windows->all_rows = pool->count / row;
    windows->rows =
        windows->inner_end ? clt_smaller(clt_divide_up(TILE_OUTPUTS, row), MOST_ROWS) : 1;
    windows->blocks = clt_smaller(clt_larger(row / TILE_OUTPUTS, 1), dims[CLT_WIDTH].output_size);
    task->count = clt_divide_up(windows->all_rows, windows->rows) * windows->blocks;
    task->scratch_bytes = (size_t)windows->rows * sizeof(clt_small_row);
    task->work =
        clt_work(pool->count, (indexed ? 4L : 1) * WORK_PER_BYTE * 4 * clt_item_size(task->dtype));
    return true;
}

static clt_pool_geometry geometry_of(const clt_pool_dim *windows, int pooled, const clt_view *input,
                                     const clt_view *values, const clt_view *indices) {
    clt_pool_plan plan;
    clt_make_pool_plan(&plan, windows, pooled, input, values, indices);
    return plan.geometry;
}

/* Turns a pool of depth alone into one of height, over rows that are whole layers. */
static bool lay_flat(clt_pool_geometry *pool) {
    clt_pool_dim *dims = pool->dims;
    const int64_t width = dims[CLT_WIDTH].output_size;
    bool dense = true;
    for (int i = 0; i < 2; i++) {
        int64_t *strides = i ? pool->values.strides : pool->input.strides;
        dense &= strides[CLT_HEIGHT] == strides[CLT_WIDTH] * width;
        strides[CLT_HEIGHT] = strides[CLT_DEPTH];
    }
    dims[CLT_WIDTH] = clt_unpooled(dims[CLT_HEIGHT].output_size * width);
    dims[CLT_HEIGHT] = dims[CLT_DEPTH];
    dims[CLT_DEPTH] = clt_unpooled(1);
    return dense;
}

/* Pools each layer, and then the depth, which keeps the order of ties. */
static clt_status run_in_two(bool *ran, clt_task *first, const clt_pooling *call,
                             const clt_view *values) {
    const clt_view *input = call->input;
    const int depth = input->rank - 3;
    const clt_pool_dim *given = call->windows;
    int order[CLT_MAX_RANK];
    clt_pool_order(order, input, 3);
    clt_view layers = *values;
    layers.sizes[depth] = input->sizes[depth];
    CLT_TRY(clt_check_sizes(&layers));
    clt_view_pack(&layers, order);

    const clt_pool_dim across[] = {clt_unpooled(given[0].input_size), given[1], given[2]};
    const clt_pool_dim down[] = {given[0], clt_unpooled(given[1].output_size),
                                 clt_unpooled(given[2].output_size)};
    const clt_pool_geometry planes = geometry_of(across, 3, input, &layers, NULL);
    clt_pool_geometry columns = geometry_of(down, 3, &layers, values, NULL);
    clt_task second = *first;
    *ran = lay_flat(&columns) && plan_task(first, &planes, false) &&
           plan_task(&second, &columns, false);
    if (!*ran)
        return CLT_OK;
    clt_tensor *between = NULL;
    CLT_TRY(clt_tensor_allocate(&between, clt_view_context(input), &layers));
    clt_status status = clt_run_task(first, input, NULL, &between->view, NULL);
    if (status == CLT_OK)
        status = clt_run_task(&second, &between->view, NULL, values, NULL);
    clt_release(between);
    return status;
}

clt_status clt_try_small_max(bool *ran, const clt_pooling *call, const clt_pool_geometry *pool,
                             const clt_view *values, const clt_view *indices) {
    const clt_view *input = call->input;
    clt_context *context = clt_view_context(input);
    clt_task task;
    clt_begin_task(&task, context, indices ? CLT_ROUTINE_SMALL_BEST : CLT_ROUTINE_SMALL_MAX,
                   input->dtype);
    *ran = false;
    if (task.shape != CLT_SHAPE_TILE || input->dtype != CLT_FLOAT32 ||
        (context->opencl && pool->count < FEWEST_COMPILED &&
         context->kernels != CLT_KERNELS_SPECIALIZED))
        return CLT_OK;
    if (call->pooled == 3)
        return indices ? CLT_OK : run_in_two(ran, &task, call, values);
    *ran = pool->dims[CLT_HEIGHT].input_size * pool->dims[CLT_WIDTH].input_size <= INT32_MAX &&
           plan_task(&task, pool, indices != NULL);
    return *ran ? clt_run_task(&task, input, NULL, values, indices) : CLT_OK;
}
