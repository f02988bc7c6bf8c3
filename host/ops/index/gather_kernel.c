#include "ops/index/gather_kernel.h"

#include "backends/cpu/loop.h"
#include "kernels/index/gather.h"
#include "ops/index/walk.h"
#include "program/plan.h"
#include "program/run.h"

#include <string.h>

enum { TILE_ELEMENTS = 4096, WORK_PER_INDEX = 48 };

static bool plan_elements(clt_grid *grid, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    const clt_gather_geometry *geometry = launch->geometry;
    const bool copies_rows = geometry->strides[1][0] == 0;
    *CLT_PARAMETERS(clt_gather_geometry, grid) = *geometry;
    grid->items = clt_view_count(launch->outputs.views[0]);
    grid->work =
        clt_work(grid->items, copies_rows ? 3 * clt_item_size(launch->dtype) : WORK_PER_INDEX);
    return true;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    plan_elements(grid, launch, processor);
    clt_gather_geometry *geometry = CLT_PARAMETERS(clt_gather_geometry, grid);
    const int64_t *sizes = geometry->sizes;
    clt_tiling *tiling = &geometry->tiling;
    tiling->columns = clt_smaller(sizes[0], TILE_ELEMENTS);
    /* Rows that are copied whole are prefetched, which works only within a tile. */
    const bool copies_rows = geometry->strides[CLT_GATHER_INDEX][0] == 0;
    tiling->rows = (copies_rows ? 4 : 1) * TILE_ELEMENTS / tiling->columns;
    const int64_t planes = grid->items / (sizes[0] * sizes[1]);
    grid->items =
        planes * clt_divide_up(sizes[0], tiling->columns) * clt_divide_up(sizes[1], tiling->rows);
    return true;
}

/* The geometry in 31 bits, with its dims in the order of the values' strides. */
typedef struct {
    uint32_t sizes[CLT_WALK_RANK];
    uint32_t strides[CLT_GATHER_OPERANDS][CLT_WALK_RANK];
} walked_dims;

static bool fits_walk(const clt_gather_geometry *geometry) {
    bool fits = geometry->rank <= CLT_WALK_RANK;
    for (int operand = 0; operand < CLT_GATHER_OPERANDS; operand++) {
        int64_t span = 1;
        for (int dim = 0; dim < geometry->rank; dim++)
            span += (geometry->sizes[dim] - 1) * geometry->strides[operand][dim];
        fits &= span <= INT32_MAX;
    }
    return fits;
}

/* The geometry's dim 1 was chosen to suit a CPU's tiles, and may be out of order. */
static walked_dims sort_dims(const clt_gather_geometry *geometry) {
    const int64_t *value_strides = geometry->strides[CLT_GATHER_VALUES];
    walked_dims sorted = {0};
    for (int dim = 0; dim < geometry->rank; dim++) {
        int place = 0;
        for (int other = 0; other < geometry->rank; other++)
            place += value_strides[other] < value_strides[dim];
        sorted.sizes[place] = (uint32_t)geometry->sizes[dim];
        for (int operand = 0; operand < CLT_GATHER_OPERANDS; operand++)
            sorted.strides[operand][place] = (uint32_t)geometry->strides[operand][dim];
    }
    return sorted;
}

static bool specialise_walk(clt_variant *variant, const clt_launch *launch,
                            CLT_UNUSED const clt_processor *processor) {
    const clt_gather_geometry *geometry = launch->geometry;
    if (!fits_walk(geometry))
        return false;
    const int64_t rank = geometry->rank;
    const walked_dims dims = sort_dims(geometry);
    const bool copies_rows = dims.strides[CLT_GATHER_INDEX][0] == 0;
    int64_t limits = copies_rows ? dims.sizes[0] | geometry->stride : 1;
    limits |= clt_packet_limit(launch->outputs.views[0], dims.strides[CLT_GATHER_VALUES], rank);
    limits |= clt_packet_limit(launch->inputs.views[0], dims.strides[CLT_GATHER_INPUT], rank);
    clt_specialise_walk(variant, rank, limits);
    return true;
}

static bool plan_walk(clt_grid *grid, const clt_launch *launch,
                      CLT_UNUSED const clt_processor *processor) {
    const clt_gather_geometry *geometry = launch->geometry;
    const walked_dims dims = sort_dims(geometry);
    clt_gather_walk *plan = CLT_PARAMETERS(clt_gather_walk, grid);
    *plan = (clt_gather_walk){.limit = geometry->limit, .stride = geometry->stride};
    memcpy(plan->strides, dims.strides, sizeof plan->strides);
    clt_plan_walk(&plan->walk, grid, launch->dtype, geometry->rank, dims.sizes);
    return true;
}

enum { BY_ELEMENT_PROBE, BY_ROW_PROBE, BAD_INDEX_PROBE, PROBE_COUNT };

/* It gathers along dim 1. */
static clt_status draw_shaped_probe(clt_probe *probe, clt_probed_walk shape) {
    enum { VALUES, INPUT, INDEX };
    enum { LIMIT = 5 };
    const bool by_row = probe->number == BY_ROW_PROBE || shape.lanes > 1;
    uint32_t sizes[CLT_GATHER_OPERANDS][CLT_WALK_RANK];
    uint32_t strides[CLT_GATHER_OPERANDS][CLT_WALK_RANK];
    int64_t counts[CLT_GATHER_OPERANDS];
    for (int operand = 0; operand < CLT_GATHER_OPERANDS; operand++)
        memcpy(sizes[operand], shape.sizes, sizeof shape.sizes);
    sizes[CLT_GATHER_INDEX][0] = by_row ? 1 : shape.sizes[0];
    sizes[CLT_GATHER_INPUT][1] = LIMIT;
    for (int operand = 0; operand < CLT_GATHER_OPERANDS; operand++)
        counts[operand] = clt_lay_out_probed_operand(strides[operand], &shape, sizes[operand], 0);

    clt_gather_geometry *geometry = CLT_PROBE_GEOMETRY(clt_gather_geometry, probe);
    *geometry = (clt_gather_geometry){shape.rank, .limit = LIMIT, strides[CLT_GATHER_INPUT][1]};
    strides[CLT_GATHER_INPUT][1] = 0;
    strides[CLT_GATHER_INDEX][0] = by_row ? 0 : 1;
    for (int dim = 0; dim < shape.rank; dim++) {
        geometry->sizes[dim] = shape.sizes[dim];
        for (int operand = 0; operand < CLT_GATHER_OPERANDS; operand++)
            geometry->strides[operand][dim] = strides[operand][dim];
    }

    const clt_dtype dtype = probe->launch.dtype;
    CLT_TRY(clt_add_probe_operand(probe, VALUES, dtype, counts[CLT_GATHER_VALUES]));
    CLT_TRY(
        clt_add_probe_input(probe, INPUT, dtype, counts[CLT_GATHER_INPUT], (clt_probe_values){0}));
    CLT_TRY(clt_add_probe_operand(probe, INDEX, CLT_INT64, counts[CLT_GATHER_INDEX]));
    int64_t *index = clt_probe_elements(probe, INDEX);
    for (int64_t i = 0; i < counts[CLT_GATHER_INDEX]; i++)
        index[i] = clt_draw_below(probe, LIMIT);
    if (probe->number == BAD_INDEX_PROBE)
        index[counts[CLT_GATHER_INDEX] - 1] = LIMIT;
    return CLT_OK;
}

static clt_status draw_walk_probe(clt_probe *probe) {
    return draw_shaped_probe(probe, clt_shape_probed_walk(probe));
}

static clt_status draw_probe(clt_probe *probe) {
    return draw_shaped_probe(probe, (clt_probed_walk){3, 1, {37, 11, 3}});
}

static const clt_form gather_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise_walk,
    .plan = plan_walk,
    .probes = &(const clt_probes){PROBE_COUNT, draw_walk_probe},
    .source = &(const clt_form_source){"kernels/index/gather_gpu_of.h", "gather_gpu",
                                       clt_define_walk_macros},
};
CLT_DEFINE_CPU_FORM(gather_cpu, "kernels/index/gather_cpu_of.h", plan_tiles);
CLT_DEFINE_REFERENCE_FORM(gather_reference, "kernels/index/gather_of.h", plan_elements);
static const clt_kernel gather_kernel = {"gather",
                                         &(const clt_probes){PROBE_COUNT, draw_probe},
                                         {&gather_cpu, &gather_gpu, &gather_reference}};

clt_status clt_launch_gather(const clt_view *out, const clt_view *input, int dim,
                             const clt_view *index) {
    clt_view rest = *input;
    memcpy(rest.sizes, out->sizes, sizeof rest.sizes);
    rest.strides[dim] = 0;
    clt_plan plan;
    clt_make_plan(&plan, (const clt_view *[]){out, index, &rest}, 3, 1, true);

    clt_gather_geometry geometry = {
        .rank = plan.rank, .limit = input->sizes[dim], .stride = input->strides[dim]};
    for (int d = 0; d < clt_larger(plan.rank, 2); d++) {
        geometry.sizes[d] = plan.sizes[d];
        for (int operand = 0; operand < 3; operand++)
            geometry.strides[operand][d] = plan.operands[operand].strides[d];
    }
    return clt_dispatch(&(clt_launch){
        .kernel = &gather_kernel,
        .context = clt_view_context(out),
        .dtype = clt_bits_dtype(out->dtype),
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(input, index),
        .geometry = &geometry,
        .fault = CLT_BAD_INDEX,
    });
}
