/* The layer norm of very long lines on a GPU (kernels/norm/layer_norm_sweeps_of.h). */
#include "backends/cpu/loop.h"
#include "ops/norm/part_sums.h"
#include "ops/norm/sweeps.h"
#include "ops/reduce/kernels.h"
#include "ops/reduce/stage.h"
#include "program/run.h"

/* The operands, as in clt_layer_norm_sweep_operands. */
enum { RESULTS, INPUT, SUMS, MOMENTS, WEIGHT, BIAS };

enum { MOMENT_COUNT = 2 };

static bool plan_parts(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_layer_norm_geometry *geometry = launch->geometry;
    clt_plan_parts(grid, launch, processor);
    *CLT_PARAMETERS(clt_layer_norm_geometry, grid) = *geometry;
    return true;
}

/* The first fold's memory holds the line's totals (kernels/lines/sweep_gpu_of.h). */
static clt_team_work measure_work(const clt_launch *launch) {
    return clt_norm_work(launch, (clt_team_work){CLT_HOLD_SEGMENTS, .folds = 1 + MOMENT_COUNT});
}

static clt_team_work scale_work(const clt_launch *launch) {
    const clt_layer_norm_geometry *geometry = launch->geometry;
    return clt_norm_work(launch,
                         (clt_team_work){CLT_HOLD_SEGMENTS, .writes_lines = true, .folds = 1,
                                         .option = clt_layer_norm_option(geometry)});
}

static clt_status draw_probe(clt_probe *probe, bool scales) {
    const clt_dtype dtype = probe->launch.dtype;
    const clt_dtype wide = clt_compute_dtype(dtype);
    const clt_probe_values ordinary = {0};
    clt_layer_norm_geometry *geometry = CLT_PROBE_GEOMETRY(clt_layer_norm_geometry, probe);
    clt_lines *lines = &geometry->lines;
    *lines = clt_draw_lines(probe);
    clt_cut_for_sweep(lines, scales);
    geometry->epsilon_bits = clt_value_of(clt_float(1e-3), wide).u64;
    probe->needs_exact_arithmetic = true;
    CLT_TRY(clt_add_line_input(probe, INPUT, lines, dtype, false));
    CLT_TRY(clt_add_probe_input(probe, SUMS, wide, lines->outer, ordinary));
    if (!scales)
        return clt_add_probe_operand(probe, RESULTS, wide, MOMENT_COUNT * clt_part_count(lines));
    CLT_TRY(clt_add_probe_input(probe, MOMENTS, wide, MOMENT_COUNT * lines->outer, ordinary));
    CLT_TRY(clt_add_layer_norm_parameters(probe, WEIGHT, geometry));
    return clt_add_line_output(probe, RESULTS, lines);
}

static clt_status draw_measure(clt_probe *probe) {
    return draw_probe(probe, false);
}

static clt_status draw_scale(clt_probe *probe) {
    return draw_probe(probe, true);
}

CLT_DEFINE_TEAM_FORMS(layer_norm_measure_gpu, "kernels/norm/layer_norm_sweeps_gpu_of.h",
                      clt_plan_layer_norm_teams, measure_work, draw_measure);
CLT_DEFINE_REFERENCE_FORM(layer_norm_measure_reference, "kernels/norm/layer_norm_sweeps_of.h",
                          plan_parts);
static const clt_kernel measure_kernel = {
    "layer_norm_measure",
    &(const clt_probes){CLT_PROBED_DENSE_SHAPES, draw_measure},
    {CLT_TEAM_FORMS(layer_norm_measure_gpu), &layer_norm_measure_reference}};

CLT_DEFINE_TEAM_FORMS(layer_norm_scale_gpu, "kernels/norm/layer_norm_sweeps_gpu_of.h",
                      clt_plan_layer_norm_teams, scale_work, draw_scale);
CLT_DEFINE_REFERENCE_FORM(layer_norm_scale_reference, "kernels/norm/layer_norm_sweeps_of.h",
                          plan_parts);
static const clt_kernel scale_kernel = {
    "layer_norm_scale",
    &(const clt_probes){CLT_PROBED_DENSE_SHAPES, draw_scale},
    {CLT_TEAM_FORMS(layer_norm_scale_gpu), &layer_norm_scale_reference}};

typedef struct {
    clt_tensor *part_sums, *sums, *part_moments, *moments;
} layer_norm_totals;

/* It measures until the moments are known, and then scales. */
static clt_status sweep(const clt_launch *whole, const clt_view *results,
                        const layer_norm_totals *totals) {
    const clt_view *moments = totals->moments ? &totals->moments->view : NULL;
    const clt_view *const *inputs = whole->inputs.views;
    clt_layer_norm_geometry geometry = *(const clt_layer_norm_geometry *)whole->geometry;
    clt_cut_for_sweep(&geometry.lines, moments != NULL);
    return clt_dispatch(&(clt_launch){
        .kernel = moments ? &scale_kernel : &measure_kernel,
        .context = whole->context,
        .dtype = whole->dtype,
        .outputs = CLT_VIEWS(results),
        .inputs = CLT_VIEWS(inputs[0], &totals->sums->view, moments, inputs[1], inputs[2]),
        .geometry = &geometry,
    });
}

static clt_status find_sums(const clt_launch *whole, const clt_lines *lines,
                            layer_norm_totals *totals) {
    const clt_dtype wide = clt_compute_dtype(whole->dtype);
    if (((const clt_layer_norm_geometry *)whole->geometry)->is_rms) {
        CLT_TRY(clt_empty(&totals->sums, whole->context, wide, 1, &lines->outer));
        return clt_fill_view(&totals->sums->view, clt_int(0));
    }
    CLT_TRY(clt_empty(&totals->part_sums, whole->context, wide, 2,
                      (int64_t[]){lines->outer, lines->parts}));
    CLT_TRY(clt_launch_on_stage(&clt_sum_kernel, whole->dtype, lines,
                                &(clt_stage){.values = *whole->inputs.views[0]},
                                &totals->part_sums->view, NULL));
    return clt_add_up_parts(&totals->sums, &totals->part_sums->view);
}

static clt_status run_sweeps(const clt_launch *whole, layer_norm_totals *totals) {
    const clt_dtype wide = clt_compute_dtype(whole->dtype);
    clt_lines lines = ((const clt_layer_norm_geometry *)whole->geometry)->lines;
    clt_cut_for_sweep(&lines, false);
    CLT_TRY(find_sums(whole, &lines, totals));
    CLT_TRY(clt_empty(&totals->part_moments, whole->context, wide, 2,
                      (int64_t[]){MOMENT_COUNT * lines.outer, lines.parts}));
    CLT_TRY(sweep(whole, &totals->part_moments->view, totals));
    CLT_TRY(clt_add_up_parts(&totals->moments, &totals->part_moments->view));
    return sweep(whole, whole->outputs.views[0], totals);
}

clt_status clt_layer_norm_in_sweeps(const clt_launch *whole) {
    layer_norm_totals totals = {0};
    const clt_status status = run_sweeps(whole, &totals);
    clt_release(totals.part_sums);
    clt_release(totals.sums);
    clt_release(totals.part_moments);
    clt_release(totals.moments);
    return status;
}
