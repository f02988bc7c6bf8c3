/* Plans a GPU's form of join for transposed pieces (kernels/index/join_squares_gpu_of.h). */
#include "ops/index/join_kernel.h"
#include "ops/index/walk.h"

#include <string.h>

/* The dim that the first transposed piece is densest along, or 0 if none is transposed. */
static uint32_t find_row_dim(const clt_join_geometry *join) {
    uint32_t densest = 0;
    for (uint32_t i = 0; i < join->piece_count && densest == 0; i++) {
        const uint32_t *strides = join->piece_strides[i];
        for (uint32_t dim = 1; dim < join->rank; dim++) {
            if (strides[dim] != 0 && strides[dim] < strides[densest])
                densest = dim;
        }
    }
    return densest;
}

static bool fills_half_a_side(const clt_join_geometry *join, uint32_t dim) {
    const uint32_t pieces = dim == join->joined_dim ? join->piece_count : 1;
    return join->sizes[dim] / pieces >= CLT_JOIN_SIDE / 2;
}

static bool specialise_squares(clt_variant *variant, const clt_launch *launch,
                               CLT_UNUSED const clt_processor *processor) {
    const clt_join_geometry *join = launch->geometry;
    const uint32_t row_dim = find_row_dim(join);
    if (row_dim == 0 || !fills_half_a_side(join, 0) || !fills_half_a_side(join, row_dim))
        return false;
    clt_specialise_walk(variant, CLT_JOIN_RANK, 1);
    return true;
}

static uint32_t count_squares(const clt_walk *walk, uint32_t dim, uint32_t size) {
    return dim == 0 || dim == walk->turn_dim ? (uint32_t)clt_divide_up(size, CLT_JOIN_SIDE) : size;
}

static bool plan_squares(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_join_geometry *join = launch->geometry;
    clt_join_walk *plan = CLT_PARAMETERS(clt_join_walk, grid);
    clt_walk *walk = &plan->walk;
    *plan = (clt_join_walk){.join = *join};
    clt_begin_walk(walk, grid, launch->dtype, join->rank, join->sizes);
    walk->turn_dim = find_row_dim(join);
    for (uint32_t dim = 0; dim < join->rank; dim++)
        clt_resize_walk(walk, grid, dim, count_squares(walk, dim, join->sizes[dim]));
    for (uint32_t i = 0; i < CLT_MOST_PIECES; i++)
        plan->walk_starts[i + 1] =
            plan->walk_starts[i] + count_squares(walk, join->joined_dim, clt_piece_length(join, i));
    clt_resize_walk(walk, grid, join->joined_dim, plan->walk_starts[CLT_MOST_PIECES]);

    const size_t slot_bytes = clt_larger(walk->item_bytes, sizeof(uint32_t));
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = CLT_JOIN_SIDE;
    grid->variant.local_words = slot_bytes * CLT_JOIN_SIDE * CLT_JOIN_PITCH / sizeof(uint64_t);
    return true;
}

/* Dense, with dim 0 and this one changing places. Returns the number of elements. */
static int64_t lay_out_swapped(uint32_t *strides, const uint32_t *sizes, uint32_t swapped) {
    uint32_t count = 1;
    for (uint32_t place = 0; place < CLT_JOIN_RANK; place++) {
        const uint32_t dim = place == 0 ? swapped : place == swapped ? 0 : place;
        strides[dim] = count;
        count *= sizes[dim];
    }
    return count;
}

/* Along the joined dim, `sizes` has the length of the first two pieces. The rest are short. */
static const struct {
    uint32_t joined_dim, row_dim;
    uint32_t sizes[CLT_JOIN_RANK];
} probed_joins[] = {
    {0, 2, {35, 2, 33, 1}},
    {3, 3, {37, 1, 2, 34}},
    {2, 1, {33, 3, 2, 2}},
};

/* Every other piece is transposed. */
static clt_status draw_probe(clt_probe *probe) {
    clt_join_geometry *join = CLT_PROBE_GEOMETRY(clt_join_geometry, probe);
    const uint32_t joined_dim = probed_joins[probe->number].joined_dim;
    const uint32_t row_dim = probed_joins[probe->number].row_dim;
    *join = (clt_join_geometry){CLT_JOIN_RANK, joined_dim, probe->launch.inputs.count};
    memcpy(join->sizes, probed_joins[probe->number].sizes, sizeof join->sizes);
    for (uint32_t i = 0; i < join->piece_count; i++) {
        if (i >= 2)
            join->sizes[joined_dim] = 1 + i % 3;
        join->starts[i + 1] = join->starts[i] + join->sizes[joined_dim];
        const int64_t count =
            lay_out_swapped(join->piece_strides[i], join->sizes, i % 2 ? 0 : row_dim);
        CLT_TRY(clt_add_probe_input(probe, 1 + (int)i, probe->launch.dtype, count,
                                    (clt_probe_values){0}));
    }
    join->sizes[joined_dim] = join->starts[join->piece_count];
    return clt_add_probe_operand(probe, 0, probe->launch.dtype,
                                 lay_out_swapped(join->strides, join->sizes, 0));
}

const clt_form clt_join_squares = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise_squares,
    .plan = plan_squares,
    .probes = &(const clt_probes){sizeof probed_joins / sizeof *probed_joins, draw_probe},
    .source = &(const clt_form_source){"kernels/index/join_squares_gpu_of.h", "join_squares_gpu",
                                       clt_define_walk_macros},
};
