/* Plans a CPU's form of max-pool for small windows (kernels/pool/small_max_pool_cpu.h). */
#include "kernels/pool/small_windows.h"
#include "ops/pool/max_pool.h"

enum {
    MOST_TAPS = 3,
    FEWEST_COMPILED = 1 << 16, /* outputs that pay for compiling the form */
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
        return lanes >= CLT_WIDEST_VECTOR && has_unit_stride(pool, CLT_LANE, indexed);
    const int64_t room = width->input_size + width->padding - (width->taps - 1) * width->dilation;
    windows->inner_first = clt_divide_up(width->padding, width->stride);
    windows->inner_end = clt_divide_up(clt_larger(room, 0), width->stride);
    const int64_t inner = windows->inner_end - windows->inner_first;
    if (!has_unit_stride(pool, CLT_WIDTH, indexed))
        return false;
    if (width->stride == 1)
        return inner >= CLT_WIDEST_VECTOR;
    return width->stride == 2 && width->dilation == 1 && inner >= 4 &&
           width->taps >= clt_larger(2, pool->dims[CLT_HEIGHT].taps);
}

static bool is_worth_compiling(const clt_context *context, const clt_pool_geometry *pool) {
    return clt_is_host(context) || pool->count >= FEWEST_COMPILED ||
           context->kernels == CLT_KERNELS_SPECIALIZED;
}

bool clt_small_windows_pay(CLT_UNUSED clt_variant *variant, const clt_launch *launch,
                           CLT_UNUSED const clt_processor *processor) {
    return is_worth_compiling(launch->context, launch->geometry);
}

/* Returns false if the form cannot run this pool. */
static bool find_small_windows(clt_small_windows *windows, clt_dtype dtype,
                               const clt_pool_geometry *pool, bool indexed) {
    const clt_pool_dim *dims = pool->dims;
    if (dtype != CLT_FLOAT32 || !clt_is_unpooled(&dims[CLT_DEPTH]) ||
        !is_small(&dims[CLT_HEIGHT]) || !is_small(&dims[CLT_WIDTH]))
        return false;
    /* An index counts within one layer, in 32 bits. */
    if (dims[CLT_HEIGHT].input_size * dims[CLT_WIDTH].input_size > INT32_MAX ||
        (indexed && dims[CLT_DEPTH].input_size > 1))
        return false;
    windows->pool = *pool;
    return find_runs(windows, indexed);
}

bool clt_plan_small_windows(clt_grid *grid, const clt_launch *launch,
                            CLT_UNUSED const clt_processor *processor) {
    const clt_pool_geometry *pool = launch->geometry;
    const clt_pool_dim *dims = pool->dims;
    const bool indexed = clt_wants_indices(launch);
    clt_small_windows *windows = CLT_PARAMETERS(clt_small_windows, grid);
    if (!find_small_windows(windows, launch->dtype, pool, indexed))
        return false;
    const int64_t row = dims[CLT_WIDTH].output_size * dims[CLT_LANE].output_size;
    windows->all_rows = pool->count / row;
    windows->rows =
        windows->inner_end ? clt_smaller(clt_divide_up(TILE_OUTPUTS, row), MOST_ROWS) : 1;
    windows->blocks = clt_smaller(clt_larger(row / TILE_OUTPUTS, 1), dims[CLT_WIDTH].output_size);
    grid->items = clt_divide_up(windows->all_rows, windows->rows) * windows->blocks;
    grid->scratch_bytes = (size_t)windows->rows * sizeof(clt_small_row);
    grid->work = clt_work(pool->count,
                          (indexed ? 4L : 1) * WORK_PER_BYTE * 4 * clt_item_size(launch->dtype));
    return true;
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
    dims[CLT_WIDTH] = clt_unpooled_dim(dims[CLT_HEIGHT].output_size * width);
    dims[CLT_HEIGHT] = dims[CLT_DEPTH];
    dims[CLT_DEPTH] = clt_unpooled_dim(1);
    return dense;
}

/* The layers go first, which keeps the order of ties. */
clt_status clt_try_pooling_by_layers(bool *ran, const clt_pooling *pooling,
                                     const clt_view *values) {
    const clt_view *input = pooling->input;
    clt_context *context = clt_view_context(input);
    *ran = false;
    if (input->dtype != CLT_FLOAT32 || !clt_is_tuned_for(context, input->dtype, CLT_ON_CPU))
        return CLT_OK;
    const int depth = input->rank - 3;
    const clt_pool_dim *given = pooling->windows;
    int order[CLT_MAX_RANK];
    clt_pool_order(order, input, 3);
    clt_view layers = *values;
    layers.sizes[depth] = input->sizes[depth];
    CLT_TRY(clt_check_sizes(&layers));
    clt_view_pack(&layers, order);

    const clt_pool_dim across[] = {clt_unpooled_dim(given[0].input_size), given[1], given[2]};
    const clt_pool_dim down[] = {given[0], clt_unpooled_dim(given[1].output_size),
                                 clt_unpooled_dim(given[2].output_size)};
    clt_pool_geometry planes;
    clt_pool_geometry columns;
    clt_find_pool_geometry(&planes, across, 3, input, &layers, NULL);
    clt_find_pool_geometry(&columns, down, 3, &layers, values, NULL);
    clt_small_windows unused;
    *ran = is_worth_compiling(context, &planes) && is_worth_compiling(context, &columns) &&
           lay_flat(&columns) && find_small_windows(&unused, input->dtype, &planes, false) &&
           find_small_windows(&unused, input->dtype, &columns, false);
    if (!*ran)
        return CLT_OK;
    clt_tensor *between = NULL;
    CLT_TRY(clt_tensor_allocate(&between, context, &layers));
    clt_status status = clt_launch_max_pool(&planes, input, &between->view, NULL);
    if (status == CLT_OK)
        status = clt_launch_max_pool(&columns, &between->view, values, NULL);
    clt_release(between);
    return status;
}
