#include "ops/statistics/moments.h"

#include "backends/cpu/loop.h"
#include "ops/reduce/probes.h"

enum {
    ROW_BYTES = 2048, /* of a block's totals, so that the lanes of both folds fit the scratch */
    PASSES = 3,
    WORK_PER_JOIN = 128,
};

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_line_tiles(grid, launch, processor, true, 0);
    grid->work = clt_work(grid->work, PASSES);
    clt_lines *lines = CLT_PARAMETERS(clt_lines, grid);
    if (clt_tile_is_a_line(lines))
        return true;
    const int wide_size = clt_item_size(clt_compute_dtype(launch->dtype));
    lines->width = clt_smaller(lines->width, ROW_BYTES / wide_size);
    lines->blocks = clt_divide_up(lines->columns, lines->width);
    grid->items = lines->outer * lines->parts * lines->blocks;
    const int64_t rows = clt_smaller(lines->span, lines->length);
    const int64_t rows_of_totals = 2 * clt_smaller(CLT_LANES, rows) + 1;
    lines->totals_bytes = rows_of_totals * lines->width * wide_size;
    const int64_t copied = clt_block_is_copied(lines) ? rows * lines->width : 0;
    grid->scratch_bytes = (size_t)(lines->totals_bytes + copied * clt_item_size(launch->dtype));
    return true;
}

/* The folds are the sum, the deviations and their squares. */
static clt_team_work team_work(const clt_launch *launch) {
    return (clt_team_work){CLT_FOLD_PARTS, .folds = PASSES,
                           .total_bytes = clt_item_size(clt_compute_dtype(launch->dtype))};
}

enum { MOMENTS, INPUT };

static clt_status add_probed_moments(clt_probe *probe, const clt_lines *lines) {
    probe->needs_exact_arithmetic = true;
    return clt_add_probe_operand(probe, MOMENTS, clt_compute_dtype(probe->launch.dtype),
                                 CLT_MOMENT_PLANES * clt_part_count(lines));
}

static clt_status draw_elements(clt_probe *probe) {
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = clt_draw_lines(probe);
    clt_cut_lines(lines, CLT_SPAN, 1);
    CLT_TRY(add_probed_moments(probe, lines));
    return clt_add_line_input(probe, INPUT, lines, probe->launch.dtype, false);
}

CLT_DEFINE_CPU_FORM(moments_cpu, "kernels/statistics/moments_cpu_of.h", plan_tiles);
CLT_DEFINE_TEAM_FORMS(moments_gpu, "kernels/statistics/moments_gpu_of.h", clt_plan_teams, team_work,
                      draw_elements);
CLT_DEFINE_REFERENCE_FORM(moments_reference, "kernels/statistics/moments_of.h", clt_plan_parts);
static const clt_kernel moments_kernel = {
    "moments",
    &(const clt_probes){CLT_PROBED_LINE_SHAPES, draw_elements},
    {&moments_cpu, CLT_TEAM_FORMS(moments_gpu), &moments_reference}};

static clt_lines lines_to_join(int64_t outer, int64_t length, int64_t columns) {
    clt_lines lines = {outer, length, columns, {length * columns, columns, 1}};
    clt_cut_lines(&lines, CLT_JOINED_MOMENTS, 1);
    return lines;
}

static bool plan_joins(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    clt_plan_parts(grid, launch, processor);
    grid->work = clt_work(lines->outer * lines->length * lines->columns, WORK_PER_JOIN);
    return true;
}

static clt_status draw_joins(clt_probe *probe) {
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = lines_to_join(3, CLT_JOINED_MOMENTS + 5, 47);
    CLT_TRY(add_probed_moments(probe, lines));
    return clt_add_probe_input(probe, INPUT, probe->launch.dtype,
                               CLT_MOMENT_PLANES * lines->outer * lines->from.outer,
                               (clt_probe_values){.special_one_in = 2000});
}

CLT_DEFINE_REFERENCE_FORM(join_moments_reference, "kernels/statistics/join_moments_of.h",
                          plan_joins);
static const clt_kernel join_kernel = {
    "join_moments", &(const clt_probes){1, draw_joins}, {&join_moments_reference}};

/* Replaces *moments by those of the lines' parts. */
static clt_status launch(clt_tensor **moments, const clt_kernel *kernel, const clt_view *input,
                         const clt_lines *lines) {
    clt_context *context = clt_view_context(input);
    clt_tensor *made = NULL;
    CLT_TRY(clt_empty(&made, context, clt_compute_dtype(input->dtype), 2,
                      (int64_t[]){CLT_MOMENT_PLANES, clt_part_count(lines)}));
    const clt_status status = clt_dispatch(&(clt_launch){
        .kernel = kernel,
        .context = context,
        .dtype = input->dtype,
        .outputs = CLT_VIEWS(&made->view),
        .inputs = CLT_VIEWS(input),
        .geometry = lines,
    });
    clt_release(*moments);
    *moments = made;
    return status;
}

clt_status clt_join_moments(clt_tensor **moments, int64_t outer, int64_t length, int64_t columns) {
    while (length > 1) {
        const clt_lines lines = lines_to_join(outer, length, columns);
        CLT_TRY(launch(moments, &join_kernel, &(*moments)->view, &lines));
        length = lines.parts;
    }
    return CLT_OK;
}

clt_status clt_find_moments(clt_tensor **moments, const clt_view *input, clt_lines lines) {
    clt_cut_lines(&lines, CLT_SPAN, 1);
    CLT_TRY(launch(moments, &moments_kernel, input, &lines));
    return clt_join_moments(moments, lines.outer, lines.parts, lines.columns);
}
