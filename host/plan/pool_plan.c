#include "plan/pool_plan.h"

/* Rough costs, in the time one byte of a box takes to be copied and reduced. */
enum { ROW_COST = 192, TILE_COST = 2048, WINDOW_COST = 1024, TAP_COST = 16 };

/* Boxes that are this small in all stay in the first-level cache. */
enum { FAST_SCRATCH_BYTES = 32 << 10 };

static void place(clt_pool_layout *layout, const clt_view *view, const int *places) {
    layout->offset = view->offset;
    for (int dim = 0; dim < view->rank; dim++)
        layout->strides[places[dim]] = view->strides[dim];
}

static bool channels_are_interleaved(const clt_view *input, int channel_dim) {
    for (int dim = channel_dim + 1; dim < input->rank; dim++) {
        if (input->sizes[dim] > 1 && input->strides[dim] <= input->strides[channel_dim])
            return false;
    }
    return input->sizes[channel_dim] > 1 && input->strides[channel_dim] != 0;
}

bool clt_pool_order(int *order, const clt_view *input, int pooled) {
    const int last = input->rank - 1;
    const int channel_dim = last - pooled;
    const bool interleaved = channels_are_interleaved(input, channel_dim);
    for (int i = 0; i <= last; i++)
        order[i] = !interleaved || i > pooled ? last - i : i == 0 ? channel_dim : last - i + 1;
    const int64_t lanes = interleaved ? input->sizes[channel_dim] : 1;
    return (!interleaved || input->strides[channel_dim] == 1) &&
           (input->sizes[last] == 1 || input->strides[last] == lanes);
}

static bool batch_continues_group(const clt_pool_geometry *geometry,
                                  const clt_pool_layout *layout) {
    return layout->strides[CLT_BATCH] ==
           layout->strides[CLT_GROUP] * geometry->dims[CLT_GROUP].input_size;
}

/* A tile spans groups but not batches, so small planes want one long group dim. */
static void merge_batch_into_group(clt_pool_geometry *geometry) {
    clt_pool_dim *dims = geometry->dims;
    if (batch_continues_group(geometry, &geometry->input) &&
        batch_continues_group(geometry, &geometry->values) &&
        batch_continues_group(geometry, &geometry->indices)) {
        dims[CLT_GROUP] = clt_unpooled(dims[CLT_BATCH].input_size * dims[CLT_GROUP].input_size);
        dims[CLT_BATCH] = clt_unpooled(1);
    }
}

void clt_make_pool_plan(clt_pool_plan *plan, const clt_pool_dim *windows, int pooled,
                        const clt_view *input, const clt_view *values, const clt_view *indices) {
    *plan = (clt_pool_plan){.dtype = input->dtype,
                            .input = input->storage->memory,
                            .values = values->storage->memory,
                            .indices = indices ? indices->storage->memory : NULL};
    clt_pool_geometry *geometry = &plan->geometry;
    geometry->count = clt_view_count(values);
    for (int dim = 0; dim < CLT_POOL_RANK; dim++)
        geometry->dims[dim] = clt_unpooled(1);

    const int channel_dim = input->rank - pooled - 1;
    const bool interleaved = channels_are_interleaved(input, channel_dim);
    int places[CLT_MAX_RANK] = {interleaved ? CLT_GROUP : CLT_BATCH};
    places[channel_dim] = interleaved ? CLT_LANE : CLT_GROUP;
    for (int dim = 0; dim <= channel_dim; dim++)
        geometry->dims[places[dim]] = clt_unpooled(input->sizes[dim]);
    for (int i = 0; i < pooled; i++) {
        places[channel_dim + 1 + i] = CLT_LANE - pooled + i;
        geometry->dims[CLT_LANE - pooled + i] = windows[i];
    }

    place(&geometry->input, input, places);
    place(&geometry->values, values, places);
    if (indices)
        place(&geometry->indices, indices, places);
    merge_batch_into_group(geometry);
}

int64_t clt_pool_span(const clt_pool_geometry *geometry, const clt_pool_layout *layout) {
    int64_t span = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        const clt_pool_dim *dim = &geometry->dims[d];
        const int64_t size = layout == &geometry->input ? dim->input_size : dim->output_size;
        span += (size - 1) * layout->strides[d];
    }
    return span;
}

int64_t clt_pool_taps(const clt_pool_geometry *geometry) {
    int64_t taps = 1;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        taps *= clt_smaller(geometry->dims[d].taps, geometry->dims[d].input_size);
    return taps;
}

/* In doubles, since a box that is out of the question can overflow an integer. */
typedef struct {
    double elements;
    double cost; /* per output */
} box_estimate;

static box_estimate estimate(const clt_pool_plan *plan, const int64_t *extents) {
    const clt_pool_dim *dims = plan->geometry.dims;
    double elements = 1;
    double outputs = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        elements *= (double)clt_box_extent(&dims[d], extents[d]);
        outputs *= (double)extents[d];
    }
    double row = (double)extents[CLT_LANE];
    if (extents[CLT_LANE] == dims[CLT_LANE].output_size)
        row *= (double)clt_box_extent(&dims[CLT_WIDTH], extents[CLT_WIDTH]);
    const double cost = elements * (clt_item_size(plan->dtype) + ROW_COST / row) + TILE_COST;
    return (box_estimate){elements, cost / outputs};
}

/* Halves the extent that costs least to halve. Returns false if all are 1. */
static bool halve_cheapest(const clt_pool_plan *plan, int64_t *extents) {
    int cheapest = -1;
    double lowest_cost = INFINITY;
    for (int d = CLT_GROUP; d < CLT_POOL_RANK; d++) {
        const int64_t extent = extents[d];
        if (extent == 1)
            continue;
        extents[d] = clt_divide_up(extent, 2);
        const double cost = estimate(plan, extents).cost;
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

bool clt_plan_pool_tiles(clt_pool_tiling *tiling, const clt_pool_plan *plan) {
    const clt_pool_dim *dims = plan->geometry.dims;
    const int64_t plane =
        dims[CLT_DEPTH].input_size * dims[CLT_HEIGHT].input_size * dims[CLT_WIDTH].input_size;
    if (plan->indices && plane > INT32_MAX)
        return false;

    const double element_bytes =
        clt_pool_scratch_per_element(clt_item_size(plan->dtype), plan->indices != NULL);
    const double most_elements = CLT_POOL_SCRATCH_BYTES / element_bytes - 2 * CLT_POOL_SLACK;
    for (int d = 0; d < CLT_POOL_RANK; d++)
        tiling->extents[d] = d == CLT_BATCH ? 1 : dims[d].output_size;
    box_estimate box = estimate(plan, tiling->extents);
    while (box.elements * element_bytes > FAST_SCRATCH_BYTES) {
        clt_pool_tiling smaller = *tiling;
        if (!halve_cheapest(plan, smaller.extents))
            break;
        const box_estimate smaller_box = estimate(plan, smaller.extents);
        if (box.elements <= most_elements && smaller_box.cost > 1.12 * box.cost)
            break;
        *tiling = smaller;
        box = smaller_box;
    }
    if (box.elements > most_elements ||
        box.cost > WINDOW_COST + TAP_COST * (double)clt_pool_taps(&plan->geometry))
        return false;

    tiling->capacity = clt_round_up((int64_t)box.elements, CLT_POOL_SLACK) + CLT_POOL_SLACK;
    tiling->count = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++)
        tiling->count *= clt_divide_up(dims[d].output_size, tiling->extents[d]);
    return true;
}
