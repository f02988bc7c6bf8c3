/* The softmax of very long lines on a GPU (kernels/norm/softmax_sweeps_of.h). */
#include "backends/cpu/loop.h"
#include "ops/norm/sweeps.h"
#include "ops/reduce/reduce.h"

/* The operands, as in clt_softmax_sweep_operands. */
enum { RESULTS, INPUT, PEAKS, SUMS };

/* The first fold's memory holds the line's totals (kernels/lines/sweep_gpu_of.h). */
static clt_team_work weigh_work(const clt_launch *launch) {
    return clt_norm_work(launch, (clt_team_work){CLT_HOLD_SEGMENTS, .folds = 2});
}

static clt_team_work scale_work(const clt_launch *launch) {
    const clt_lines *lines = launch->geometry;
    return clt_norm_work(launch,
                         (clt_team_work){CLT_HOLD_SEGMENTS, .writes_lines = true, .folds = 1,
                                         .option = (int)lines->gives_logarithms});
}

static clt_status draw_probe(clt_probe *probe, bool scales) {
    const clt_dtype dtype = probe->launch.dtype;
    const clt_dtype wide = clt_compute_dtype(dtype);
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = clt_draw_lines(probe);
    clt_cut_for_sweep(lines, scales);
    lines->gives_logarithms = clt_probes_logarithms(probe);
    probe->needs_exact_arithmetic = true;
    CLT_TRY(clt_add_line_input(probe, INPUT, lines, dtype, false));
    CLT_TRY(clt_add_probe_input(probe, PEAKS, dtype, lines->outer, (clt_probe_values){0}));
    if (!scales)
        return clt_add_probe_operand(probe, RESULTS, wide, clt_part_count(lines));
    CLT_TRY(clt_add_probe_input(probe, SUMS, wide, lines->outer, (clt_probe_values){0}));
    return clt_add_line_output(probe, RESULTS, lines);
}

static clt_status draw_weigh(clt_probe *probe) {
    return draw_probe(probe, false);
}

static clt_status draw_scale(clt_probe *probe) {
    return draw_probe(probe, true);
}

CLT_DEFINE_TEAM_FORMS(softmax_weigh_gpu, "kernels/norm/softmax_sweeps_gpu_of.h", clt_plan_teams,
                      weigh_work, draw_weigh);
CLT_DEFINE_REFERENCE_FORM(softmax_weigh_reference, "kernels/norm/softmax_sweeps_of.h",
                          clt_plan_parts);
static const clt_kernel weigh_kernel = {
    "softmax_weigh",
    &(const clt_probes){CLT_PROBED_DENSE_SHAPES, draw_weigh},
    {CLT_TEAM_FORMS(softmax_weigh_gpu), &softmax_weigh_reference}};

CLT_DEFINE_TEAM_FORMS(softmax_scale_gpu, "kernels/norm/softmax_sweeps_gpu_of.h", clt_plan_teams,
                      scale_work, draw_scale);
CLT_DEFINE_REFERENCE_FORM(softmax_scale_reference, "kernels/norm/softmax_sweeps_of.h",
                          clt_plan_parts);
static const clt_kernel scale_kernel = {
    "softmax_scale",
    &(const clt_probes){CLT_PROBED_DENSE_SHAPES, draw_scale},
    {CLT_TEAM_FORMS(softmax_scale_gpu), &softmax_scale_reference}};

typedef struct {
    clt_tensor *peaks, *part_sums, *sums;
} softmax_totals;

/* It weighs until the sums are known, and then scales. */
static clt_status sweep(const clt_launch *whole, const clt_view *results,
                        const softmax_totals *totals) {
    const clt_view *sums = totals->sums ? &totals->sums->view : NULL;
    clt_lines lines = *(const clt_lines *)whole->geometry;
    clt_cut_for_sweep(&lines, sums != NULL);
    return clt_dispatch(&(clt_launch){
        .kernel = sums ? &scale_kernel : &weigh_kernel,
        .context = whole->context,
        .dtype = whole->dtype,
        .outputs = CLT_VIEWS(results),
        .inputs = CLT_VIEWS(whole->inputs.views[0], &totals->peaks->view, sums),
        .geometry = &lines,
    });
}

static clt_status run_sweeps(const clt_launch *whole, softmax_totals *totals) {
    const clt_lines *lines = whole->geometry;
    clt_view rows = *whole->inputs.views[0];
    rows.rank = 2;
    rows.sizes[0] = lines->outer;
    rows.sizes[1] = lines->length;
    rows.strides[0] = lines->from.outer;
    rows.strides[1] = 1;
    clt_reduction highest = {CLT_REDUCE_EXTREME, CLT_LARGEST, .dims = 1U << 1, .dtype = rows.dtype};
    CLT_TRY(clt_reduce_to_new(&totals->peaks, &highest, &rows));

    clt_reduction sum = {CLT_REDUCE_SUM, .dims = 1U << 1, .dtype = clt_compute_dtype(rows.dtype)};
    CLT_TRY(clt_empty(&totals->part_sums, whole->context, sum.dtype, 2,
                      (int64_t[]){lines->outer, clt_divide_up(lines->length, CLT_SPAN)}));
    CLT_TRY(sweep(whole, &totals->part_sums->view, totals));
    CLT_TRY(clt_reduce_to_new(&totals->sums, &sum, &totals->part_sums->view));
    return sweep(whole, whole->outputs.views[0], totals);
}

clt_status clt_softmax_in_sweeps(const clt_launch *whole) {
    softmax_totals totals = {0};
    const clt_status status = run_sweeps(whole, &totals);
    clt_release(totals.peaks);
    clt_release(totals.part_sums);
    clt_release(totals.sums);
    return status;
}
