/* Chooses and launches max-pool kernels. */
#include "backends/opencl/ops.h"

enum {
    PACKET_BYTES = 16,
    /* These bound the strips kernel's code and registers. */
    MOST_STRIP_ROWS = 64,
    MOST_ROW_TAPS = 64,
    MOST_STRIP_OUTPUTS = 16,
};

static bool fits_31_bits(const clt_pool_geometry *pool) {
    int64_t plane = 1;
    bool fits = pool->count < 1 << 30;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++) {
        plane *= pool->dims[d].input_size;
        fits &= clt_box_extent(&pool->dims[d], pool->dims[d].output_size) < 1 << 30;
    }
    return fits && plane <= INT32_MAX && clt_pool_span(pool, &pool->input) <= INT32_MAX &&
           clt_pool_span(pool, &pool->values) <= INT32_MAX &&
           clt_pool_span(pool, &pool->indices) <= INT32_MAX;
}

static bool has_aligned_lanes(const clt_pool_layout *layout, int lanes) {
    int64_t misalignment = layout->offset;
    for (int d = 0; d < CLT_LANE; d++)
        misalignment |= layout->strides[d];
    return layout->strides[CLT_LANE] == 1 && misalignment % lanes == 0;
}

static int choose_lanes(const clt_pool_plan *plan) {
    const clt_pool_geometry *pool = &plan->geometry;
    int lanes = (int)clt_smaller(PACKET_BYTES / clt_item_size(plan->dtype), 8);
    while (lanes > 1 &&
           (pool->dims[CLT_LANE].output_size % lanes != 0 ||
            !has_aligned_lanes(&pool->input, lanes) || !has_aligned_lanes(&pool->values, lanes)))
        lanes /= 2;
    return lanes;
}

static bool suits_strips(const clt_pool_geometry *pool, int strip, int lanes) {
    const clt_pool_dim *height = &pool->dims[CLT_HEIGHT];
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const int64_t rows = (strip - 1) * height->stride + (height->taps - 1) * height->dilation + 1;
    return rows <= MOST_STRIP_ROWS && (width->taps == 1 || width->dilation <= UINT8_MAX) &&
           width->taps * lanes <= MOST_ROW_TAPS && strip * lanes <= MOST_STRIP_OUTPUTS;
}

/* Returns false if the strips kernel cannot run this pool. */
static bool choose_strips(clt_variant *variant, const clt_pool_plan *plan) {
    const clt_pool_geometry *pool = &plan->geometry;
    const clt_pool_dim *height = &pool->dims[CLT_HEIGHT];
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    int lanes = choose_lanes(plan);
    /* The more rows that neighbouring windows share, the more a long strip saves. */
    int strip = height->output_size < 4 ? 1 : height->taps >= 4 * height->stride ? 8 : 4;
    while (strip > 1 && !suits_strips(pool, strip, lanes))
        strip /= 2;
    while (lanes > 1 && !suits_strips(pool, strip, lanes))
        lanes /= 2;
    if (!suits_strips(pool, strip, lanes) || !fits_31_bits(pool))
        return false;

    variant->file = CLT_FILE_POOL_STRIPS;
    variant->lanes = lanes;
    variant->strip = strip;
    variant->taps_h = height->taps;
    variant->taps_w = width->taps;
    variant->stride_h = strip > 1 ? height->stride : 1;
    variant->dilation_h = height->taps > 1 ? height->dilation : 1;
    variant->dilation_w = width->taps > 1 ? width->dilation : 1;
    variant->used_dims = 1 << CLT_GROUP | 1 << CLT_HEIGHT | 1 << CLT_WIDTH;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        if (pool->dims[d].input_size > 1 || pool->dims[d].taps > 1)
            variant->used_dims |= 1 << d;
    }
    return true;
}

static clt_pool_grid grid_for(const clt_variant *variant, const clt_pool_geometry *pool) {
    clt_pool_grid grid = {.count = 1};
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        const int64_t each = d == CLT_HEIGHT ? variant->strip : d == CLT_LANE ? variant->lanes : 1;
        grid.sizes[d] = (clt_u32)clt_divide_up(pool->dims[d].output_size, each);
        grid.dividers[d] = clt_make_divider(grid.sizes[d]);
        grid.count *= grid.sizes[d];
    }
    return grid;
}

clt_status clt_cl_max_pool(clt_context *context, const clt_pool_plan *plan) {
    const clt_cl_device *device = context->opencl;
    const clt_pool_geometry *pool = &plan->geometry;
    clt_variant tuned = {
        .file = CLT_FILE_POOL_TILES, .dtype = plan->dtype, .indexed = plan->indices != NULL};
    clt_pool_tiling tiling;
    clt_cl_kernel *kernel = NULL;
    if (context->kernels != CLT_KERNELS_REFERENCE &&
        (device->dialect.cpu_shaped ? clt_plan_pool_tiles(&tiling, plan)
                                    : choose_strips(&tuned, plan))) {
        const int64_t work =
            clt_smaller(pool->count, INT32_MAX) * clt_smaller(clt_pool_taps(pool), INT32_MAX);
        CLT_TRY(clt_cl_kernel_if_worthwhile(&kernel, context, &tuned, work / 4));
    }

    clt_cl_argument arguments[6] = {CLT_ARGUMENT(plan->input), CLT_OUTPUT(plan->values),
                                    CLT_OUTPUT(plan->indices), CLT_ARGUMENT(plan->geometry)};
    if (!kernel) {
        const clt_variant general = {.file = CLT_FILE_POOL_WINDOWS, .dtype = plan->dtype};
        CLT_TRY(clt_cl_kernel_for(&kernel, context, &general));
        return clt_cl_launch(context, kernel, clt_cl_groups_for(kernel, pool->count), arguments, 4);
    }
    if (device->dialect.cpu_shaped) {
        arguments[4] = CLT_ARGUMENT(tiling);
        arguments[5] = (clt_cl_argument){&device->scratch, sizeof(cl_mem)};
        return clt_cl_launch(context, kernel, tiling.count, arguments, 6);
    }
    const clt_pool_grid grid = grid_for(&tuned, pool);
    arguments[4] = CLT_ARGUMENT(grid);
    return clt_cl_launch(context, kernel, clt_cl_groups_for(kernel, grid.count), arguments, 5);
}

size_t clt_cl_core_max_pool(clt_variant *variants, const clt_cl_device *device) {
    const clt_kernel_file file =
        device->dialect.cpu_shaped ? CLT_FILE_POOL_TILES : CLT_FILE_POOL_WINDOWS;
    variants[0] = (clt_variant){.file = file, .dtype = CLT_FLOAT32};
    return 1;
}
