/* gather, and index_select, which is a gather whose index repeats along the other dims. */
#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "kernels/index/index.h"
#include "ops/index/index.h"
#include "ops/reduce/index_range.h"
#include "ops/target.h"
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
    tiling->rows = TILE_ELEMENTS / tiling->columns;
    const int64_t planes = grid->items / (sizes[0] * sizes[1]);
    grid->items =
        planes * clt_divide_up(sizes[0], tiling->columns) * clt_divide_up(sizes[1], tiling->rows);
    return true;
}

enum { BY_ELEMENT_PROBE, BY_ROW_PROBE, BAD_INDEX_PROBE, PROBE_COUNT };

/* It gathers along the middle dim of three. */
static clt_status draw_probe(clt_probe *probe) {
    enum { VALUES, INPUT, INDEX };
    enum { COLUMNS = 37, ROWS = 11, PLANES = 3, LIMIT = 7, PLANE = COLUMNS * ROWS };
    const bool by_row = probe->number == BY_ROW_PROBE;
    *CLT_PROBE_GEOMETRY(clt_gather_geometry, probe) = (clt_gather_geometry){
        .rank = 3,
        .sizes = {COLUMNS, ROWS, PLANES},
        .strides = {[CLT_GATHER_VALUES] = {1, COLUMNS, PLANE},
                    [CLT_GATHER_INDEX] = {by_row ? 0 : 1, COLUMNS, PLANE},
                    [CLT_GATHER_INPUT] = {1, 0, (int64_t)COLUMNS * LIMIT}},
        .limit = LIMIT,
        .stride = COLUMNS,
    };
    const int64_t count = (int64_t)PLANES * PLANE;
    CLT_TRY(clt_add_probe_operand(probe, VALUES, probe->launch.dtype, count));
    CLT_TRY(clt_add_probe_input(probe, INPUT, probe->launch.dtype,
                                (int64_t)PLANES * LIMIT * COLUMNS, (clt_probe_values){0}));
    CLT_TRY(clt_add_probe_operand(probe, INDEX, CLT_INT64, count));
    int64_t *index = clt_probe_elements(probe, INDEX);
    for (int64_t i = 0; i < count; i++)
        index[i] = clt_draw_below(probe, LIMIT);
    if (probe->number == BAD_INDEX_PROBE)
        index[count - 1] = LIMIT;
    return CLT_OK;
}

static const clt_probes probes = {PROBE_COUNT, draw_probe};

CLT_DEFINE_CPU_FORM(gather_cpu, "kernels/index/gather_cpu_of.h", plan_tiles);
CLT_DEFINE_REFERENCE_FORM(gather_reference, "kernels/index/gather_of.h", plan_elements);
static const clt_kernel gather_kernel = {"gather", &probes, {&gather_cpu, &gather_reference}};

static clt_status launch(const clt_view *out, const clt_view *input, int dim,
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

/* The views have at least one dim. */
static clt_status compute(const clt_view *out, const clt_view *input, int dim,
                          const clt_view *given, bool selects) {
    clt_view index = *given;
    clt_tensor *widened = NULL;
    clt_status status = input->sizes[dim] ? CLT_OK : CLT_BAD_INDEX;
    if (status == CLT_OK && index.dtype != CLT_INT64)
        status = clt_make_dense(&index, &widened, CLT_INT64, NULL);
    for (int after = dim + 1; selects && after < input->rank; after++)
        clt_view_add_dim(&index, index.rank);
    if (status == CLT_OK)
        status = launch(out, input, dim, &index);
    clt_release(widened);
    return status == CLT_BAD_INDEX ? clt_report_bad_index(given, "index", 0, input->sizes[dim])
                                   : status;
}

static clt_view with_a_dim(const clt_view *view) {
    clt_view made = *view;
    if (made.rank == 0)
        clt_view_add_dim(&made, 0);
    return made;
}

static clt_status find_layout(clt_view *layout, const clt_view *input, int dim,
                              const clt_view *index, bool selects) {
    const clt_view source = with_a_dim(input);
    const clt_view positions = with_a_dim(index);
    if (index->dtype != CLT_INT64 && index->dtype != CLT_INT32)
        return clt_fail(CLT_BAD_DTYPE, "index is %s, and must be int64 or int32",
                        clt_dtype_name(index->dtype));
    bool fits = selects ? positions.rank == 1 && (input->rank > 0 || positions.sizes[0] == 1)
                        : positions.rank == source.rank;
    for (int d = 0; !selects && fits && d < source.rank; d++)
        fits = d == dim || positions.sizes[d] <= source.sizes[d];
    /* gather reads nothing for an empty index, so any shape will do. */
    if (!fits && (selects || clt_view_count(index) > 0))
        return clt_fail(CLT_BAD_SHAPE, "index %s does not suit the input %s: it must %s",
                        clt_view_shape(index).text, clt_view_shape(input).text,
                        selects ? "be a list of positions"
                                : "have as many dims, and be no longer along the others");
    *layout = selects ? *input : *index;
    layout->sizes[dim] = selects ? positions.sizes[0] : layout->sizes[dim];
    layout->dtype = input->dtype;
    CLT_TRY(clt_check_sizes(layout));
    clt_view_pack(layout, NULL);
    return CLT_OK;
}

enum { INPUT_PARAM, DIM_PARAM, INDEX_PARAM };

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_view *index = clt_view_arg(call, INDEX_PARAM);
    int *dim = CLT_NOTES(int, call);
    CLT_TRY(clt_check_context(index, "index", call->context));
    CLT_TRY(clt_wrap_any_dim(dim, call->args[DIM_PARAM].integer, input));
    return find_layout(&call->results[0], input, *dim, index,
                       call->row->which == CLT_OP_index_select);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view out = with_a_dim(outputs[0]);
    const clt_view input = with_a_dim(clt_view_arg(call, INPUT_PARAM));
    const clt_view index = with_a_dim(clt_view_arg(call, INDEX_PARAM));
    const int dim = *CLT_NOTES(const int, call);
    if (clt_view_is_empty(&index))
        return CLT_OK;
    if (clt_view_is_empty(&out)) /* no kernel will look at the index */
        return clt_check_indices(&index, "index", 0, input.sizes[dim]);
    return compute(&out, &input, dim, &index, call->row->which == CLT_OP_index_select);
}

const clt_op_logic clt_gather_logic = {
    .infer = infer, .lower = lower, .lowers_empty_results = true};
