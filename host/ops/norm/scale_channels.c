#include "ops/norm/scale_channels.h"

#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "ops/statistics/moments.h"
#include "ops/statistics/programs.h"

enum { TILE_ELEMENTS = 4096, WORK_PER_BYTE = 3 };

static int64_t count_elements(const clt_scale_channels_geometry *geometry) {
    return geometry->samples * geometry->channels * geometry->positions;
}

static bool plan_elements(clt_grid *grid, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    const clt_scale_channels_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_scale_channels_geometry, grid) = *geometry;
    grid->items = count_elements(geometry);
    grid->work = clt_work(grid->items, (int64_t)WORK_PER_BYTE * clt_item_size(launch->dtype));
    return true;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    plan_elements(grid, launch, processor);
    clt_scale_channels_geometry *tiled = CLT_PARAMETERS(clt_scale_channels_geometry, grid);
    const int64_t rows = tiled->is_channels_last ? tiled->positions : tiled->channels;
    const int64_t columns = tiled->is_channels_last ? tiled->channels : tiled->positions;
    tiled->tile_columns = clt_smaller(columns, TILE_ELEMENTS);
    tiled->tile_rows = TILE_ELEMENTS / tiled->tile_columns;
    tiled->tiles_across = clt_divide_up(columns, tiled->tile_columns);
    tiled->tiles_down = clt_divide_up(rows, tiled->tile_rows);
    grid->items = tiled->samples * tiled->tiles_down * tiled->tiles_across;
    return true;
}

static const clt_scale_channels_geometry probed_shapes[] = {
    {2, 70, 75, .has_factors_per_sample = true},
    {2, 2, TILE_ELEMENTS + 37},
    {2, 75, 70, .is_channels_last = true, .has_factors_per_sample = true},
    {1, TILE_ELEMENTS + 37, 2, .is_channels_last = true},
};

static clt_status draw_probe(clt_probe *probe) {
    enum { VALUES, INPUT, FACTORS };
    const clt_dtype dtype = probe->launch.dtype;
    clt_scale_channels_geometry *geometry = CLT_PROBE_GEOMETRY(clt_scale_channels_geometry, probe);
    *geometry = probed_shapes[probe->number];
    probe->needs_exact_arithmetic = true;
    const int64_t count = count_elements(geometry);
    CLT_TRY(clt_add_probe_operand(probe, VALUES, dtype, count));
    CLT_TRY(
        clt_add_probe_input(probe, INPUT, dtype, count, (clt_probe_values){.special_one_in = 50}));
    return clt_add_probe_input(probe, FACTORS, clt_compute_dtype(dtype),
                               CLT_FACTOR_PLANES * geometry->samples * geometry->channels,
                               (clt_probe_values){0});
}

static const clt_probes probes = {sizeof probed_shapes / sizeof *probed_shapes, draw_probe};

CLT_DEFINE_CPU_FORM(scale_channels_cpu, "kernels/norm/scale_channels_cpu_of.h", plan_tiles);
CLT_DEFINE_REFERENCE_FORM(scale_channels_reference, "kernels/norm/scale_channels_of.h",
                          plan_elements);
static const clt_kernel scale_kernel = {
    "scale_channels", &probes, {&scale_channels_cpu, &scale_channels_reference}};

/* A dense view, with the dims samples, channels and positions. */
static clt_view in_three_dims(clt_view view, int64_t samples, int64_t positions,
                              const clt_scale_channels_geometry *geometry) {
    const int64_t offset = view.offset;
    view.rank = 3;
    view.sizes[0] = samples;
    view.sizes[1] = geometry->channels;
    view.sizes[2] = positions;
    clt_view_pack(&view, geometry->is_channels_last ? (const int[]){1, 2, 0} : NULL);
    view.offset = offset;
    return view;
}

static clt_status run_program(const clt_view *out, const clt_view *input, const clt_tensor *factors,
                              const clt_scale_channels_geometry *geometry) {
    static const clt_step_code steps[CLT_FACTOR_PLANES] = {[CLT_CHANNEL_CENTRES] = CLT_STEP_SUB,
                                                           [CLT_CHANNEL_SCALES] = CLT_STEP_MUL,
                                                           [CLT_CHANNEL_SHIFTS] = CLT_STEP_ADD};
    const clt_dtype wide = factors->view.dtype;
    const clt_view to = in_three_dims(*out, geometry->samples, geometry->positions, geometry);
    const clt_view from = in_three_dims(*input, geometry->samples, geometry->positions, geometry);
    const int64_t samples = geometry->has_factors_per_sample ? geometry->samples : 1;
    clt_view planes[CLT_FACTOR_PLANES];
    clt_program program;
    clt_program_init(&program);
    int value = clt_emit_load(&program, 1, input, wide);
    for (int plane = 0; plane < CLT_FACTOR_PLANES; plane++) {
        planes[plane] = in_three_dims(clt_plane_of(factors, plane), samples, 1, geometry);
        value = clt_emit_binary(&program, steps[plane], value,
                                clt_program_load(&program, 2 + plane, wide));
    }
    clt_emit_result(&program, value, out);
    return clt_run_program(&program,
                           (const clt_view *[]){&to, &from, planes, planes + 1, planes + 2},
                           2 + CLT_FACTOR_PLANES);
}

/* A GPU's elementwise kernel is already shaped for this work. */
clt_status clt_scale_channels(const clt_view *out, const clt_view *input, const clt_tensor *factors,
                              const clt_scale_channels_geometry *geometry) {
    clt_context *context = clt_view_context(out);
    if (clt_is_tuned_for(context, out->dtype, CLT_ON_GPU))
        return run_program(out, input, factors, geometry);
    return clt_dispatch(&(clt_launch){
        .kernel = &scale_kernel,
        .context = context,
        .dtype = out->dtype,
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(input, &factors->view),
        .geometry = geometry,
    });
}
