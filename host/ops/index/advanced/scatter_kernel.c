/* The plans and the probes of the scatter kernel. */
#include "backends/cpu/loop.h"
#include "kernels/base/prefetch.h"
#include "ops/index/advanced/scattering.h"
#include "ops/index/walk.h"
#include "program/plan.h"

#include <string.h>

enum { RESULT, VALUES, INDEX, ORIGINS }; /* the launch's operands */

enum {
    WORK_PER_INDEX = 48,
    BLOCK_ELEMENTS = 4096,
    LONGEST_PREFETCH_BYTES = 512 << 10,
    SHORTEST_ROW = 4,
    WIDEST_ROW_BYTES = 16 << 10,
    /* Each share reads every index, which pays only if there are enough rows, of enough bytes. */
    SHARED_ROW_BYTES = CLT_CACHE_LINE,
    SHARED_LENGTH = 64,
    MOST_SHARES = 16,
};

static int64_t count_lines(const clt_scatter_geometry *geometry) {
    int64_t count = 1;
    for (int dim = 0; dim < geometry->rank; dim++)
        count *= geometry->sizes[dim];
    return count;
}

static bool plan_lines(clt_grid *grid, const clt_launch *launch,
                       CLT_UNUSED const clt_processor *processor) {
    const clt_scatter_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_scatter_geometry, grid) = *geometry;
    grid->items = count_lines(geometry);
    grid->work = clt_work(grid->items * geometry->line.length, WORK_PER_INDEX);
    return true;
}

/* Whether the result's neighbouring elements lie along its indexed dim rather than along dim 0. */
static bool has_dense_lines(const clt_scatter_geometry *geometry) {
    return geometry->sizes[0] == 1 ||
           (geometry->line.limit > 1 && geometry->line.stride < geometry->strides[RESULT][0]);
}

static bool has_dense_rows(const clt_scatter_geometry *geometry) {
    return geometry->strides[INDEX][0] == 0 && geometry->strides[RESULT][0] == 1 &&
           geometry->strides[VALUES][0] <= 1 && geometry->sizes[0] >= SHORTEST_ROW;
}

static void plan_rows(clt_scatter_blocks *plan, int item_size, int64_t wanted_items) {
    const int64_t columns = plan->geometry.sizes[0];
    plan->traversal = CLT_SCATTER_BY_ROWS;
    plan->width = clt_smaller(columns, WIDEST_ROW_BYTES / item_size);
    if (plan->width * item_size < SHARED_ROW_BYTES || plan->geometry.line.length < SHARED_LENGTH)
        return;
    const int64_t blocks = clt_divide_up(columns, plan->width);
    while (plan->shares < MOST_SHARES && 2 * plan->shares * blocks < wanted_items)
        plan->shares *= 2;
}

/* Scattered writes each wait for memory, so a line that will get many is first read in order. */
static int64_t count_prefetched_bytes(const clt_scatter_line *line, int item_size) {
    const int64_t bytes = line->limit * item_size;
    const bool is_much_written = line->stride == 1 && bytes / CLT_CACHE_LINE <= line->length;
    return is_much_written && bytes <= LONGEST_PREFETCH_BYTES ? bytes : 0;
}

static bool plan_blocks(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_scatter_geometry *geometry = launch->geometry;
    if (geometry->line.mode == CLT_SCATTER_MULTIPLY || clt_launch_operand(launch, ORIGINS))
        return false;
    const int item_size = clt_item_size(launch->dtype);
    const int64_t columns = geometry->sizes[0];
    const int64_t planes = count_lines(geometry) / columns;
    const int64_t wanted_items = clt_divide_up(processor->busy_items, planes);
    int64_t work_per_value = WORK_PER_INDEX;
    clt_scatter_blocks *plan = CLT_PARAMETERS(clt_scatter_blocks, grid);
    *plan = (clt_scatter_blocks){*geometry, .shares = 1};
    if (has_dense_rows(geometry)) {
        plan_rows(plan, item_size, wanted_items);
        grid->scratch_bytes = 2L * CLT_SCATTER_BATCH * sizeof(int64_t);
        work_per_value = 3L * item_size + WORK_PER_INDEX / plan->width;
    } else if (has_dense_lines(geometry)) {
        plan->traversal = CLT_SCATTER_BY_LINES;
        plan->width = clt_divide_up(BLOCK_ELEMENTS, geometry->line.length);
        plan->line_bytes = count_prefetched_bytes(&geometry->line, item_size);
    } else {
        plan->traversal = CLT_SCATTER_BY_STEPS;
        plan->width =
            clt_round_up(clt_divide_up(columns, wanted_items), CLT_CACHE_LINE / item_size);
    }
    plan->blocks = clt_divide_up(columns, plan->width);
    grid->items = planes * plan->blocks * plan->shares;
    grid->work = clt_work(planes * columns * geometry->line.length, work_per_value);
    return true;
}

static bool fits_walk(const clt_scatter_geometry *geometry) {
    const clt_scatter_line *line = &geometry->line;
    bool fits = geometry->rank < CLT_WALK_RANK && count_lines(geometry) * line->length <= INT32_MAX;
    for (int operand = 0; operand < CLT_SCATTER_OPERANDS; operand++) {
        int64_t span = operand == INDEX ? line->length * line->index_step : 1;
        for (int dim = 0; dim < geometry->rank; dim++)
            span += (geometry->sizes[dim] - 1) * geometry->strides[operand][dim];
        fits &= span <= INT32_MAX;
    }
    return fits;
}

/* Puts the line among the other dims, so that neighbouring work-items take neighbouring values. */
static void lay_out_walk(clt_scatter_walk *plan, uint32_t *sizes,
                         const clt_scatter_geometry *geometry) {
    *plan = (clt_scatter_walk){geometry->line, .line_dim = has_dense_lines(geometry) ? 0 : 1};
    sizes[plan->line_dim] = (uint32_t)geometry->line.length;
    plan->strides[INDEX][plan->line_dim] = (uint32_t)geometry->line.index_step;
    for (uint32_t dim = 0; dim < geometry->rank; dim++) {
        const uint32_t walked = dim + (dim >= plan->line_dim);
        sizes[walked] = (uint32_t)geometry->sizes[dim];
        for (int operand = 0; operand < CLT_SCATTER_OPERANDS; operand++)
            plan->strides[operand][walked] = (uint32_t)geometry->strides[operand][dim];
    }
}

static bool specialise_walk(clt_variant *variant, const clt_launch *launch,
                            CLT_UNUSED const clt_processor *processor) {
    const clt_scatter_geometry *geometry = launch->geometry;
    const clt_scatter_line *line = &geometry->line;
    if (!(line->in_any_order || clt_launch_operand(launch, ORIGINS)) || !fits_walk(geometry))
        return false;
    clt_scatter_walk plan;
    uint32_t sizes[CLT_WALK_RANK];
    lay_out_walk(&plan, sizes, geometry);
    const int64_t rank = geometry->rank + 1;
    int64_t limits = plan.strides[INDEX][0] == 0 ? sizes[0] | line->stride | line->value_step : 1;
    limits |= clt_packet_limit(clt_launch_operand(launch, RESULT), plan.strides[RESULT], rank);
    limits |= clt_packet_limit(clt_launch_operand(launch, VALUES), plan.strides[VALUES], rank);
    clt_specialise_walk(variant, rank, limits);
    variant->dtype = launch->dtype; /* unlike the other walks, it does arithmetic */
    return true;
}

static bool plan_walk(clt_grid *grid, const clt_launch *launch,
                      CLT_UNUSED const clt_processor *processor) {
    const clt_scatter_geometry *geometry = launch->geometry;
    clt_scatter_walk *plan = CLT_PARAMETERS(clt_scatter_walk, grid);
    uint32_t sizes[CLT_WALK_RANK];
    lay_out_walk(plan, sizes, geometry);
    clt_begin_walk(&plan->walk, grid, launch->dtype, geometry->rank + 1, sizes);
    return true;
}

/* The probes take each mode in turn, in each of these ways. */
enum { MODES = 3 };
enum { SHARED_INDEX, OWN_INDICES, DENSE_LINES, ONE_VALUE, WAYS };
enum { BAD_INDEX_PROBE = MODES * WAYS, PROBE_COUNT };

typedef struct {
    int way;
    bool is_sorted, is_distinct;
    int64_t length, limit;
    int rank;
    int64_t sizes[CLT_WALK_RANK];
} probed_scatter;

/* Sets an operand's strides, with a line of this size. Returns the number of its elements. */
static int64_t lay_out_probed(clt_scatter_geometry *geometry, int operand, int64_t *line_step,
                              int64_t line_size, const probed_scatter *shape) {
    const bool repeats =
        (operand == INDEX && shape->way != OWN_INDICES && shape->way != DENSE_LINES) ||
        (operand == VALUES && shape->way == ONE_VALUE);
    const int line_dim = shape->way == DENSE_LINES ? 0 : 1;
    int64_t count = 1;
    for (int dim = 0; dim <= shape->rank; dim++) {
        if (dim == line_dim) {
            *line_step = count;
            count *= line_size;
        }
        if (dim < shape->rank && !(repeats && dim == 0)) {
            geometry->strides[operand][dim] = count;
            count *= shape->sizes[dim];
        }
    }
    return count;
}

/* `place` counts through a dense index, whose lines have this stride. */
static int64_t draw_probed_index(clt_probe *probe, const probed_scatter *shape, int64_t place,
                                 int64_t stride) {
    const int64_t step = place / stride % shape->length;
    const int64_t skew = place % stride % 3;
    if (shape->is_distinct)
        return (shape->length - step + skew) % shape->limit;
    return shape->is_sorted ? (step + skew) / 3 : clt_draw_below(probe, shape->limit);
}

static clt_status draw_shaped_probe(clt_probe *probe, const probed_scatter *shape) {
    const clt_dtype dtype = probe->launch.dtype;
    const int mode = probe->number % MODES;
    if (mode == CLT_SCATTER_ASSIGN && clt_bits_dtype(dtype) != dtype &&
        probe->number != BAD_INDEX_PROBE)
        return CLT_OK;
    clt_scatter_geometry *geometry = CLT_PROBE_GEOMETRY(clt_scatter_geometry, probe);
    clt_scatter_line *line = &geometry->line;
    *line =
        (clt_scatter_line){probe->number == BAD_INDEX_PROBE ? CLT_SCATTER_ADD : mode, shape->length,
                           .limit = shape->limit, .in_any_order = shape->is_distinct};
    geometry->rank = shape->rank;
    memcpy(geometry->sizes, shape->sizes, sizeof shape->sizes);
    const int64_t results = lay_out_probed(geometry, RESULT, &line->stride, line->limit, shape);
    const int64_t values = lay_out_probed(geometry, VALUES, &line->value_step, line->length, shape);
    const int64_t places = lay_out_probed(geometry, INDEX, &line->index_step, line->length, shape);

    const clt_probe_values mixed = {.special_one_in = 50};
    CLT_TRY(clt_add_probe_input(probe, RESULT, dtype, results, mixed));
    CLT_TRY(clt_add_probe_input(probe, VALUES, dtype, values, mixed));
    CLT_TRY(clt_add_probe_operand(probe, INDEX, CLT_INT64, places));
    if (shape->is_sorted)
        CLT_TRY(clt_add_probe_operand(probe, ORIGINS, CLT_INT64, places));
    int64_t *index = clt_probe_elements(probe, INDEX);
    for (int64_t place = 0; place < places; place++) {
        index[place] = draw_probed_index(probe, shape, place, line->index_step);
        if (shape->is_sorted)
            ((int64_t *)clt_probe_elements(probe, ORIGINS))[place] =
                clt_draw_below(probe, line->length);
    }
    /* Forms differ in how much they write before they stop, so here none of the indices is good. */
    for (int64_t place = 0; probe->number == BAD_INDEX_PROBE && place < places; place++)
        index[place] = place % 2 ? -1 : line->limit;
    return CLT_OK;
}

static clt_status draw_probe(clt_probe *probe) {
    const int way = probe->number / MODES % WAYS;
    return draw_shaped_probe(
        probe,
        &(probed_scatter){way, .length = SHARED_LENGTH + 3, 23, 2, {way ? 35 : 77, way ? 2 : 1}});
}

/* Packets of several lanes need rows that share an index. The last way has distinct indices. */
static clt_status draw_walk_probe(clt_probe *probe) {
    const clt_probed_walk walk = clt_shape_probed_walk(probe);
    const int way = probe->number / MODES % WAYS;
    const bool is_distinct = way == ONE_VALUE;
    if (walk.lanes > 1 && (way == OWN_INDICES || way == DENSE_LINES))
        return CLT_OK;
    probed_scatter shape = {is_distinct ? SHARED_INDEX : way, !is_distinct, is_distinct,
                            .rank = walk.rank - 1};
    int64_t work_items = 1;
    for (int dim = 0; dim < shape.rank; dim++) {
        shape.sizes[dim] = dim == 0 ? 3 : 2;
        work_items *= shape.sizes[dim];
    }
    shape.sizes[0] *= walk.lanes;
    shape.length = clt_larger(clt_divide_up(CLT_LARGEST_GROUP + 40, work_items), 5);
    shape.limit = shape.length + 1;
    return draw_shaped_probe(probe, &shape);
}

static const clt_form scatter_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise_walk,
    .plan = plan_walk,
    .probes = &(const clt_probes){PROBE_COUNT, draw_walk_probe},
    .source = &(const clt_form_source){"kernels/scatter/scatter_gpu_of.h", "scatter_gpu",
                                       clt_define_walk_macros},
};
CLT_DEFINE_CPU_FORM(scatter_cpu, "kernels/scatter/scatter_cpu_of.h", plan_blocks);
CLT_DEFINE_REFERENCE_FORM(scatter_reference, "kernels/scatter/scatter_of.h", plan_lines);
static const clt_kernel scatter_kernel = {"scatter",
                                          &(const clt_probes){PROBE_COUNT, draw_probe},
                                          {&scatter_cpu, &scatter_gpu, &scatter_reference}};

clt_dtype clt_scattered_dtype(const clt_scattering *work) {
    const clt_dtype dtype = work->result.dtype;
    return work->mode == CLT_SCATTER_ASSIGN || dtype == CLT_UINT8 ? clt_bits_dtype(dtype) : dtype;
}

bool clt_scatters_in_any_order(const clt_scattering *work) {
    return work->is_distinct || work->values.sizes[work->dim] == 1;
}

static clt_scatter_line describe_line(const clt_scattering *work) {
    const int dim = work->dim;
    return (clt_scatter_line){
        .mode = work->mode,
        .length = work->values.sizes[dim],
        .value_step = clt_broadcast_stride(&work->values, dim, work->values.rank),
        .index_step = clt_broadcast_stride(&work->index, dim, work->index.rank),
        .limit = work->result.sizes[dim],
        .stride = clt_broadcast_stride(&work->result, dim, work->result.rank),
        .in_any_order = clt_scatters_in_any_order(work),
    };
}

clt_status clt_launch_scatter(const clt_scattering *work, const clt_view *origins) {
    /* Each of these has the first element of every line. */
    clt_view starts[] = {work->result, work->values, work->index};
    memcpy(starts[RESULT].sizes, work->values.sizes, sizeof work->values.sizes);
    for (int operand = 0; operand < CLT_SCATTER_OPERANDS; operand++)
        starts[operand].sizes[work->dim] = 1;
    clt_plan plan;
    clt_make_plan(&plan, (const clt_view *[]){&starts[RESULT], &starts[VALUES], &starts[INDEX]},
                  CLT_SCATTER_OPERANDS, 1, true);

    clt_scatter_geometry geometry = {describe_line(work), plan.rank};
    for (int dim = 0; dim < plan.rank; dim++) {
        geometry.sizes[dim] = plan.sizes[dim];
        for (int operand = 0; operand < CLT_SCATTER_OPERANDS; operand++)
            geometry.strides[operand][dim] = plan.operands[operand].strides[dim];
    }
    return clt_dispatch(&(clt_launch){
        .kernel = &scatter_kernel,
        .context = clt_view_context(&work->result),
        .dtype = clt_scattered_dtype(work),
        .outputs = CLT_VIEWS(&work->result),
        .inputs = CLT_VIEWS(&work->values, &work->index, origins),
        .geometry = &geometry,
        .fault = work->is_checked ? CLT_OK : CLT_BAD_INDEX,
    });
}
