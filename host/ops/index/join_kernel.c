#include "ops/index/join_kernel.h"

#include "backends/cpu/loop.h"
#include "core/tensor.h"
#include "ops/index/walk.h"
#include "program/run.h"

#include <string.h>

/* Each work-item looks at every piece that its kernel has room for, so short lists get their own.
 */
enum { FEW_PIECES = 4 };

_Static_assert(1 + CLT_MOST_PIECES <= CLT_MOST_LAUNCH_OPERANDS, "a launch must hold a batch");
_Static_assert(CLT_LAUNCH_WORDS(1 + CLT_MOST_PIECES) + sizeof(clt_join_walk) / 8 <=
                   CLT_ARGUMENT_WORDS,
               "a kernel's arguments must hold a batch");

static bool plan_elements(clt_grid *grid, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    enum { WORK_PER_ELEMENT = 64 };
    const clt_join_geometry *join = launch->geometry;
    *CLT_PARAMETERS(clt_join_geometry, grid) = *join;
    grid->items = 1;
    for (int dim = 0; dim < join->rank; dim++)
        grid->items *= join->sizes[dim];
    grid->work = clt_work(grid->items, WORK_PER_ELEMENT);
    return true;
}

static bool specialise_walk(clt_variant *variant, const clt_launch *launch,
                            CLT_UNUSED const clt_processor *processor) {
    const clt_join_geometry *join = launch->geometry;
    int64_t limits = join->sizes[0];
    limits |= clt_packet_limit(launch->outputs.views[0], join->strides, join->rank);
    for (uint32_t i = 0; i < join->piece_count; i++) {
        limits |= clt_packet_limit(launch->inputs.views[i], join->piece_strides[i], join->rank);
        limits |= join->joined_dim == 0 ? join->starts[i] : 0;
    }
    clt_specialise_walk(variant, join->rank, limits);
    return true;
}

static bool plan_walk(clt_grid *grid, const clt_launch *launch,
                      CLT_UNUSED const clt_processor *processor) {
    const clt_join_geometry *join = launch->geometry;
    clt_join_walk *plan = CLT_PARAMETERS(clt_join_walk, grid);
    *plan = (clt_join_walk){.join = *join};

    /* Turns stay in one piece, so their dim is chosen for a piece of the mean length. */
    uint32_t sizes[CLT_JOIN_RANK];
    memcpy(sizes, join->sizes, sizeof sizes);
    sizes[join->joined_dim] /= join->piece_count;
    clt_plan_walk(&plan->walk, grid, launch->dtype, join->rank, sizes);

    const bool has_own_steps = plan->walk.turn_dim == join->joined_dim;
    for (uint32_t i = 0; i < CLT_MOST_PIECES; i++) {
        const uint32_t length = clt_piece_length(join, i);
        plan->walk_starts[i + 1] =
            plan->walk_starts[i] + (has_own_steps ? clt_turn_step(&plan->walk, length) : length);
    }
    clt_resize_walk(&plan->walk, grid, join->joined_dim, plan->walk_starts[CLT_MOST_PIECES]);
    return true;
}

/* The pieces differ in their lengths and their strides. Dim 0 has whole packets in each. */
static clt_status add_probed_pieces(clt_probe *probe, clt_join_geometry *join,
                                    const clt_probed_walk *shape) {
    const uint32_t unit = join->joined_dim == 0 ? shape->lanes : 1;
    const uint32_t mean_length = shape->sizes[join->joined_dim] / unit / join->piece_count;
    uint32_t sizes[CLT_JOIN_RANK];
    memcpy(sizes, shape->sizes, sizeof sizes);
    for (uint32_t i = 0; i < join->piece_count; i++) {
        sizes[join->joined_dim] = (mean_length + 1 + i % 2) * unit;
        join->starts[i + 1] = join->starts[i] + sizes[join->joined_dim];
        const int64_t count =
            clt_lay_out_probed_operand(join->piece_strides[i], shape, sizes, i % 3);
        CLT_TRY(clt_add_probe_input(probe, 1 + (int)i, probe->launch.dtype, count,
                                    (clt_probe_values){0}));
    }
    return CLT_OK;
}

enum { OUTER_JOIN_PROBE, INNER_JOIN_PROBE, CROSSWISE_PROBE, PROBE_COUNT };

/* The first two take their turns along the joined dim. The last takes them across it, and has an
 * operand to spare. */
static clt_status draw_shaped_probe(clt_probe *probe, clt_probed_walk shape) {
    clt_join_geometry *join = CLT_PROBE_GEOMETRY(clt_join_geometry, probe);
    join->rank = shape.rank;
    join->joined_dim = probe->number == OUTER_JOIN_PROBE ? shape.rank - 1 : 0;
    join->piece_count = probe->launch.inputs.count - (probe->number == CROSSWISE_PROBE);
    if (probe->number == CROSSWISE_PROBE) /* or its many pieces would make it large */
        shape.sizes[shape.rank - 1] = (uint32_t)clt_larger(shape.sizes[shape.rank - 1] / 4, 9);
    CLT_TRY(add_probed_pieces(probe, join, &shape));
    memcpy(join->sizes, shape.sizes, sizeof join->sizes);
    join->sizes[join->joined_dim] = join->starts[join->piece_count];
    const int64_t count = clt_lay_out_probed_operand(join->strides, &shape, join->sizes, 1);
    return clt_add_probe_operand(probe, 0, probe->launch.dtype, count);
}

static clt_status draw_walk_probe(clt_probe *probe) {
    return draw_shaped_probe(probe, clt_shape_probed_walk(probe));
}

static clt_status draw_probe(clt_probe *probe) {
    return draw_shaped_probe(probe, (clt_probed_walk){CLT_JOIN_RANK, 1, {5, 3, 2, 7}});
}

static const clt_form join_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise_walk,
    .plan = plan_walk,
    .probes = &(const clt_probes){PROBE_COUNT, draw_walk_probe},
    .source =
        &(const clt_form_source){"kernels/index/join_gpu_of.h", "join_gpu", clt_define_walk_macros},
};
CLT_DEFINE_REFERENCE_FORM(join_reference, "kernels/index/join_of.h", plan_elements);
static const clt_kernel join_kernel = {"join",
                                       &(const clt_probes){PROBE_COUNT, draw_probe},
                                       {&clt_join_squares, &join_gpu, &join_reference}};

/* Whether the view's dim carries on from where the last of the kernel's dims ends. */
static bool continues(const clt_join_geometry *join, const uint32_t *strides, const clt_view *view,
                      int dim) {
    const int64_t last = join->rank - 1;
    return view->sizes[dim] == 1 ||
           view->strides[dim] == (int64_t)strides[last] * join->sizes[last];
}

static bool can_merge(const clt_join_geometry *join, const clt_join_batch *batch, int dim) {
    if (join->rank == 0 || join->joined_dim == join->rank - 1)
        return false;
    bool merges = continues(join, join->strides, &batch->result, dim);
    for (int i = 0; i < batch->count; i++)
        merges &= continues(join, join->piece_strides[i], &batch->pieces[i], dim);
    return merges;
}

/* It has a size of 1, until the batch's dim is merged into it. */
static void begin_dim(clt_join_geometry *join, const clt_join_batch *batch, int dim) {
    const int64_t added = join->rank++;
    join->sizes[added] = 1;
    join->strides[added] = (uint32_t)batch->result.strides[dim];
    for (int i = 0; i < batch->count; i++) {
        const clt_view *piece = &batch->pieces[i];
        join->piece_strides[i][added] = piece->sizes[dim] > 1 ? (uint32_t)piece->strides[dim] : 0;
    }
}

static void merge_dim(clt_join_geometry *join, const clt_join_batch *batch, int dim) {
    uint32_t *size = &join->sizes[join->rank - 1];
    if (dim == batch->dim) {
        join->joined_dim = (uint32_t)join->rank - 1;
        for (int i = 0; i < batch->count; i++)
            join->starts[i + 1] = join->starts[i] + (uint32_t)batch->pieces[i].sizes[dim] * *size;
    }
    *size *= (uint32_t)batch->result.sizes[dim];
}

bool clt_describe_join(clt_join_geometry *join, const clt_join_batch *batch) {
    const clt_view *result = &batch->result;
    bool fits = clt_fits_walk(result);
    for (int i = 0; i < batch->count; i++)
        fits &= clt_fits_walk(&batch->pieces[i]);
    if (!fits)
        return false;

    int order[CLT_MAX_RANK];
    clt_memory_order(order, result, &result, 1);
    /* No dim is the joined one yet. */
    *join = (clt_join_geometry){.joined_dim = CLT_JOIN_RANK, .piece_count = batch->count};
    for (const int *dim = order; dim < order + result->rank; dim++) {
        if (result->sizes[*dim] == 1)
            continue;
        if (!can_merge(join, batch, *dim)) {
            if (join->rank == CLT_JOIN_RANK)
                return false;
            begin_dim(join, batch, *dim);
        }
        merge_dim(join, batch, *dim);
    }
    return true;
}

clt_status clt_launch_join(const clt_join_geometry *join, const clt_join_batch *batch) {
    const clt_view *pieces[CLT_MOST_PIECES] = {0};
    for (int i = 0; i < batch->count; i++)
        pieces[i] = &batch->pieces[i];
    return clt_dispatch(&(clt_launch){
        .kernel = &join_kernel,
        .context = clt_view_context(&batch->result),
        .dtype = clt_bits_dtype(batch->result.dtype),
        .outputs = CLT_VIEWS(&batch->result),
        .inputs = {pieces, batch->count <= FEW_PIECES ? FEW_PIECES : CLT_MOST_PIECES},
        .geometry = join,
    });
}
