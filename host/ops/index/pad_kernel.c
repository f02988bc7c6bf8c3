#include "ops/index/pad_kernel.h"

#include "backends/cpu/loop.h"
#include "core/tensor.h"
#include "ops/index/walk.h"
#include "program/run.h"

#include <string.h>

static bool plan_elements(clt_grid *grid, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    enum { WORK_PER_ELEMENT = 64 };
    const clt_pad_geometry *pad = launch->geometry;
    *CLT_PARAMETERS(clt_pad_geometry, grid) = *pad;
    grid->items = 1;
    for (int dim = 0; dim < pad->rank; dim++)
        grid->items *= pad->sizes[dim];
    grid->work = clt_work(grid->items, WORK_PER_ELEMENT);
    return true;
}

/* Whether the result and the input differ along a dim. */
static bool has_border(const clt_pad_geometry *pad, int64_t dim) {
    return pad->sizes[dim] != pad->input_sizes[dim] || pad->befores[dim] != 0;
}

/* Whether a border's elements lie in the same order as those that they are copied from. */
static bool keeps_order(const clt_pad_geometry *pad) {
    return pad->mode == CLT_PAD_CONSTANT || pad->mode == CLT_PAD_CIRCULAR;
}

static bool is_flipped(const clt_pad_geometry *pad, int dim) {
    return pad->mode == CLT_PAD_REFLECT && pad->sizes[dim] == pad->input_sizes[dim] &&
           pad->befores[dim] == pad->sizes[dim] - 1;
}

static int choose_traversal(const clt_pad_geometry *pad) {
    enum { SHORT_ROW = 8 };
    if (pad->strides[0] != 1 || pad->input_strides[0] != 1)
        return CLT_PAD_BY_COLUMNS;
    if (pad->sizes[0] >= SHORT_ROW || pad->sizes[1] < SHORT_ROW)
        return CLT_PAD_BY_ROWS;
    const bool has_pixels =
        pad->sizes[0] == 3 && pad->strides[1] == 3 && pad->input_strides[1] == 3;
    const bool flips_one =
        (is_flipped(pad, 0) && !has_border(pad, 1)) || (is_flipped(pad, 1) && !has_border(pad, 0));
    return has_pixels && flips_one ? CLT_PAD_BY_PIXELS : CLT_PAD_BY_COLUMNS;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    enum { TILE_BYTES = 16 << 10, NARROW_TILE = 16, TALL_TILE = 512, WORK_BY_COLUMNS = 16 };
    const clt_pad_geometry *pad = launch->geometry;
    if (pad->mode == CLT_PAD_CONSTANT) /* fills and a copy do that as fast */
        return false;
    plan_elements(grid, launch, processor);
    const int size = clt_item_size(launch->dtype);
    const int64_t planes = grid->items / pad->sizes[0] / pad->sizes[1];
    clt_pad_tiles *plan = CLT_PARAMETERS(clt_pad_tiles, grid);
    plan->traversal = choose_traversal(pad);
    const bool by_columns = plan->traversal == CLT_PAD_BY_COLUMNS;
    plan->columns = clt_smaller(pad->sizes[0], by_columns ? NARROW_TILE : TILE_BYTES / size);
    plan->rows = by_columns ? TALL_TILE : TILE_BYTES / size / plan->columns;
    plan->across = clt_divide_up(pad->sizes[0], plan->columns);
    plan->down = clt_divide_up(pad->sizes[1], plan->rows);
    grid->scratch_bytes = plan->traversal == CLT_PAD_BY_ROWS ? 0 : TILE_BYTES;
    grid->work = clt_work(grid->items, by_columns ? WORK_BY_COLUMNS : 3 * size);
    grid->items = planes * plan->across * plan->down;
    return true;
}

static bool specialise_walk(clt_variant *variant, const clt_launch *launch,
                            CLT_UNUSED const clt_processor *processor) {
    const clt_pad_geometry *pad = launch->geometry;
    int64_t limits = pad->sizes[0] | pad->befores[0] | pad->input_sizes[0];
    limits |= has_border(pad, 0) && !keeps_order(pad);
    limits |= clt_packet_limit(launch->outputs.views[0], pad->strides, pad->rank);
    limits |= clt_packet_limit(launch->inputs.views[0], pad->input_strides, pad->rank);
    clt_specialise_walk(variant, pad->rank, limits);
    return true;
}

static bool plan_walk(clt_grid *grid, const clt_launch *launch,
                      CLT_UNUSED const clt_processor *processor) {
    const clt_pad_geometry *pad = launch->geometry;
    clt_pad_walk *plan = CLT_PARAMETERS(clt_pad_walk, grid);
    *plan = (clt_pad_walk){.pad = *pad};
    clt_plan_walk(&plan->walk, grid, launch->dtype, pad->rank, pad->sizes);
    return true;
}

static uint64_t repeat_element(clt_value element, clt_dtype dtype) {
    const int size = clt_item_size(dtype);
    uint64_t repeated = 0;
    for (size_t start = 0; start < sizeof repeated; start += size)
        memcpy((char *)&repeated + start, &element, size);
    return repeated;
}

enum { LAYOUTS = 2, PROBE_COUNT = LAYOUTS * (CLT_PAD_CIRCULAR + 1), FLIP_PROBES = 2 };

/* A long dim has two borders. A short one has one border in one of a mode's probes, and in the
 * other has none, which leaves enough of the result inside. */
static clt_status draw_shaped_probe(clt_probe *probe, clt_probed_walk shape) {
    enum { RESULT, INPUT };
    enum { LONG_DIM = 6 };
    const clt_dtype dtype = probe->launch.dtype;
    clt_pad_geometry *pad = CLT_PROBE_GEOMETRY(clt_pad_geometry, probe);
    pad->rank = shape.rank;
    pad->mode = probe->number / LAYOUTS;
    pad->fill = repeat_element((clt_value){.u64 = 0x0123456789abcdef}, dtype);
    for (int dim = 0; dim < shape.rank; dim++) {
        const uint32_t unit = dim == 0 ? shape.lanes : 1;
        const uint32_t units = shape.sizes[dim] / unit;
        pad->sizes[dim] = pad->input_sizes[dim] = shape.sizes[dim];
        if (!keeps_order(pad) && (unit > 1 || units < 3))
            continue;
        const bool is_long = units >= LONG_DIM;
        pad->befores[dim] = unit * (is_long ? units / 4 : dim % 2 == probe->number % LAYOUTS);
        pad->input_sizes[dim] -= pad->befores[dim] + (is_long ? 2 * unit : 0);
    }
    const int64_t results = clt_lay_out_probed_operand(pad->strides, &shape, pad->sizes, 0);
    const int64_t inputs =
        clt_lay_out_probed_operand(pad->input_strides, &shape, pad->input_sizes, 1);
    CLT_TRY(clt_add_probe_operand(probe, RESULT, dtype, results));
    return clt_add_probe_input(probe, INPUT, dtype, inputs, (clt_probe_values){0});
}

static clt_status draw_walk_probe(clt_probe *probe) {
    return draw_shaped_probe(probe, clt_shape_probed_walk(probe));
}

/* A dense image of three channels, flipped along one of its first two dims. */
static clt_status draw_flip_probe(clt_probe *probe, int flipped) {
    enum { RESULT, INPUT };
    enum { PIXELS = 150, ROWS = 2 };
    clt_pad_geometry *pad = CLT_PROBE_GEOMETRY(clt_pad_geometry, probe);
    *pad = (clt_pad_geometry){3, CLT_PAD_REFLECT, .sizes = {3, PIXELS, ROWS},
                              .strides = {1, 3, 3 * PIXELS}};
    memcpy(pad->input_sizes, pad->sizes, sizeof pad->sizes);
    memcpy(pad->input_strides, pad->strides, sizeof pad->strides);
    pad->befores[flipped] = pad->sizes[flipped] - 1;
    const int64_t count = 3L * PIXELS * ROWS;
    CLT_TRY(clt_add_probe_operand(probe, RESULT, probe->launch.dtype, count));
    return clt_add_probe_input(probe, INPUT, probe->launch.dtype, count, (clt_probe_values){0});
}

static clt_status draw_probe(clt_probe *probe) {
    if (probe->number >= PROBE_COUNT)
        return draw_flip_probe(probe, probe->number - PROBE_COUNT);
    return draw_shaped_probe(probe, probe->number % LAYOUTS ? (clt_probed_walk){3, 1, {3, 37, 11}}
                                                            : (clt_probed_walk){3, 1, {149, 3, 7}});
}

static const clt_form pad_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise_walk,
    .plan = plan_walk,
    .probes = &(const clt_probes){PROBE_COUNT, draw_walk_probe},
    .source =
        &(const clt_form_source){"kernels/index/pad_gpu_of.h", "pad_gpu", clt_define_walk_macros},
};
CLT_DEFINE_CPU_FORM(pad_cpu, "kernels/index/pad_cpu_of.h", plan_tiles);
CLT_DEFINE_REFERENCE_FORM(pad_reference, "kernels/index/pad_of.h", plan_elements);
static const clt_kernel pad_kernel = {"pad",
                                      &(const clt_probes){PROBE_COUNT + FLIP_PROBES, draw_probe},
                                      {&pad_cpu, &pad_gpu, &pad_reference}};

/* A dim can join an inner one that has no border. That holds for a dim with a border too, if that
 * keeps the order of its elements. */
static bool can_merge(const clt_pad_geometry *pad, const clt_view *result, const clt_view *input,
                      int dim, int64_t before) {
    const int64_t last = pad->rank - 1;
    const bool is_plain = before == 0 && result->sizes[dim] == input->sizes[dim];
    if (last < 0 || has_border(pad, last) || !(is_plain || keeps_order(pad)))
        return false;
    const int64_t size = pad->sizes[last];
    return result->strides[dim] == pad->strides[last] * size &&
           (input->sizes[dim] == 1 || input->strides[dim] == pad->input_strides[last] * size);
}

/* It has a size of 1, until the views' dim is merged into it. */
static void begin_dim(clt_pad_geometry *pad, const clt_view *result, const clt_view *input,
                      int dim) {
    const int64_t added = pad->rank++;
    pad->strides[added] = (uint32_t)result->strides[dim];
    pad->input_strides[added] = input->sizes[dim] > 1 ? (uint32_t)input->strides[dim] : 0;
}

bool clt_describe_pad(clt_pad_geometry *pad, const clt_view *result, const clt_view *input,
                      const int64_t *befores, clt_pad_mode mode, clt_scalar value) {
    if (!clt_fits_walk(result) || !clt_fits_walk(input))
        return false;
    *pad = (clt_pad_geometry){
        .mode = mode, .fill = repeat_element(clt_value_of(value, result->dtype), result->dtype)};
    for (int dim = 0; dim < CLT_WALK_RANK; dim++)
        pad->sizes[dim] = pad->input_sizes[dim] = 1;

    int order[CLT_MAX_RANK];
    clt_memory_order(order, result, &result, 1);
    for (const int *dim = order; dim < order + result->rank; dim++) {
        if (result->sizes[*dim] == 1 && input->sizes[*dim] == 1)
            continue;
        if (!can_merge(pad, result, input, *dim, befores[*dim])) {
            if (pad->rank == CLT_WALK_RANK)
                return false;
            begin_dim(pad, result, input, *dim);
        }
        const int64_t last = pad->rank - 1;
        pad->befores[last] = pad->sizes[last] * (uint32_t)befores[*dim];
        pad->sizes[last] *= (uint32_t)result->sizes[*dim];
        pad->input_sizes[last] *= (uint32_t)input->sizes[*dim];
    }
    return true;
}

clt_status clt_launch_pad(const clt_pad_geometry *pad, const clt_view *result,
                          const clt_view *input) {
    return clt_dispatch(&(clt_launch){
        .kernel = &pad_kernel,
        .context = clt_view_context(result),
        .dtype = clt_bits_dtype(result->dtype),
        .outputs = CLT_VIEWS(result),
        .inputs = CLT_VIEWS(input),
        .geometry = pad,
    });
}

clt_status clt_copy_with_borders(const clt_view *result, const clt_view *input,
                                 const int64_t *befores, clt_pad_mode mode) {
    clt_pad_geometry pad;
    if (!clt_describe_pad(&pad, result, input, befores, mode, clt_int(0)))
        return clt_fail(CLT_UNSUPPORTED,
                        "the tensors span 2^31 elements or more, or have over %d dims that cannot "
                        "be merged; split them into pieces",
                        CLT_WALK_RANK);
    return clt_launch_pad(&pad, result, input);
}
