/* Plans a CPU's general form of max-pool (kernels/pool/max_pool_cpu_of.h). */
#include "ops/pool/max_pool.h"

#include <string.h>

/* Rough costs, in the time one byte of a box takes to be copied and reduced. */
enum { ROW_COST = 192, TILE_COST = 2048, WINDOW_COST = 1024, TAP_COST = 16 };

/* Boxes that are this small in all stay in the first-level cache. */
enum { FAST_SCRATCH_BYTES = 32 << 10 };

enum { WORK_PER_BYTE = 6 };

/* These are doubles, since a box that is out of the question can overflow an integer. */
typedef struct {
    double elements;
    double cost; /* per output */
} box_estimate;

static box_estimate estimate(const clt_launch *launch, const int64_t *extents) {
    const clt_pool_dim *dims = ((const clt_pool_geometry *)launch->geometry)->dims;
    double elements = 1;
    double outputs = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        elements *= (double)clt_box_extent(&dims[d], extents[d]);
        outputs *= (double)extents[d];
    }
    double row = (double)extents[CLT_LANE];
    if (extents[CLT_LANE] == dims[CLT_LANE].output_size)
        row *= (double)clt_box_extent(&dims[CLT_WIDTH], extents[CLT_WIDTH]);
    const double cost = elements * (clt_item_size(launch->dtype) + ROW_COST / row) + TILE_COST;
    return (box_estimate){elements, cost / outputs};
}

static bool fits_scratch(box_estimate box, int element_bytes) {
    return (box.elements + 2 * CLT_POOL_SLACK) * element_bytes <= CLT_SCRATCH_BYTES;
}

/* Halves the extent that costs least to halve. Returns false if all are 1. */
static bool halve_cheapest(const clt_launch *launch, int64_t *extents) {
    int cheapest = -1;
    double lowest_cost = INFINITY;
    for (int d = CLT_GROUP; d < CLT_POOL_RANK; d++) {
        const int64_t extent = extents[d];
        if (extent == 1)
            continue;
        extents[d] = clt_divide_up(extent, 2);
        const double cost = estimate(launch, extents).cost;
        extents[d] = extent;
        if (cost < lowest_cost) {
            cheapest = d;
            lowest_cost = cost;
        }
    }
    if (cheapest >= 0)
        extents[cheapest] = clt_divide_up(extents[cheapest], 2);
    return cheapest >= 0;
}

/* Starts from whole images, and halves the extents while that makes a tile small enough or fast. */
static box_estimate choose_extents(int64_t *extents, const clt_launch *launch, int element_bytes) {
    const clt_pool_geometry *pool = launch->geometry;
    for (int d = 0; d < CLT_POOL_RANK; d++)
        extents[d] = d == CLT_BATCH ? 1 : pool->dims[d].output_size;
    box_estimate box = estimate(launch, extents);
    while (box.elements * element_bytes > FAST_SCRATCH_BYTES) {
        int64_t smaller[CLT_POOL_RANK];
        memcpy(smaller, extents, sizeof smaller);
        if (!halve_cheapest(launch, smaller))
            break;
        const box_estimate smaller_box = estimate(launch, smaller);
        if (fits_scratch(box, element_bytes) && smaller_box.cost > 1.12 * box.cost)
            break;
        memcpy(extents, smaller, sizeof smaller);
        box = smaller_box;
    }
    return box;
}

bool clt_plan_pool_tiles(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_pool_geometry *pool = launch->geometry;
    const clt_pool_dim *dims = pool->dims;
    const bool indexed = clt_wants_indices(launch);
    const int64_t plane =
        dims[CLT_DEPTH].input_size * dims[CLT_HEIGHT].input_size * dims[CLT_WIDTH].input_size;
    if (indexed && plane > INT32_MAX)
        return false;

    const int item_size = clt_item_size(launch->dtype);
    const int element_bytes = clt_pool_scratch_per_element(item_size, indexed);
    clt_pool_tiling *tiling = CLT_PARAMETERS(clt_pool_tiling, grid);
    const box_estimate box = choose_extents(tiling->extents, launch, element_bytes);
    if (!fits_scratch(box, element_bytes) ||
        box.cost > WINDOW_COST + TAP_COST * (double)clt_pool_taps(pool))
        return false;

    tiling->pool = *pool;
    tiling->capacity = clt_round_up((int64_t)box.elements, CLT_POOL_SLACK) + CLT_POOL_SLACK;
    grid->items = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++)
        grid->items *= clt_divide_up(dims[d].output_size, tiling->extents[d]);
    grid->scratch_bytes = (size_t)(tiling->capacity * element_bytes);
    grid->work =
        clt_work(grid->items, tiling->capacity * WORK_PER_BYTE * (item_size + (indexed ? 8 : 0)));
    grid->compile = CLT_COMPILE_WHEN_IT_PAYS;
    grid->elements = clt_pool_elements(pool);
    return true;
}
