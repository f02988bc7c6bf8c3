/* cumsum, in levels: the totals of a line's parts are a line that is summed in the same way. So no
 * loop grows with the input. */
#include "backends/cpu/loop.h"
#include "kernels/statistics/statistics.h"
#include "ops/reduce/probes.h"
#include "ops/statistics/ops.h"
#include "ops/statistics/rules.h"
#include "program/run.h"

enum {
    WORK_PER_BYTE = 3,
    SMALLEST_GROUP = 32,
    LONGEST_UNSHARED_LINE = 1 << 16, /* a longer one is worth several threads */
};

static clt_lines dense_lines(int64_t outer, int64_t length, int64_t columns) {
    clt_lines lines = {outer, length, columns, {length * columns, columns, 1}};
    clt_cut_lines(&lines, CLT_CUMSUM_SPAN, 1);
    return lines;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_parts(grid, launch, processor);
    clt_lines *lines = CLT_PARAMETERS(clt_lines, grid);
    if (lines->columns == 1) {
        grid->items = clt_divide_up(grid->items, CLT_CUMSUM_TILE);
        grid->work = clt_work(grid->work, WORK_PER_BYTE);
        return true;
    }
    lines->width = clt_smaller(lines->columns, CLT_CUMSUM_TILE);
    lines->blocks = clt_divide_up(lines->columns, lines->width);
    grid->items = lines->outer * lines->parts * lines->blocks;
    grid->scratch_bytes = 2 * sizeof(double) * CLT_CUMSUM_TILE;
    return true;
}

static bool plan_stretches(clt_grid *grid, const clt_launch *launch,
                           const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    clt_plan_parts(grid, launch, processor);
    grid->items = clt_divide_up(grid->items, CLT_CUMSUM_STRETCH);
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = SMALLEST_GROUP;
    grid->variant.local_words =
        CLT_CUMSUM_STRETCH / 8 * (CLT_CUMSUM_SPAN + 1) * clt_item_size(launch->dtype);
    return lines->columns == 1;
}

/* The operands, as in clt_cumsum_operands. */
enum { SUMS, TOTALS, INPUT, CARRIES };

enum { PROBED_SHAPES = 3 };

/* Each shape is probed for its sums, and then for its totals. */
static clt_status draw_probe(clt_probe *probe) {
    static const int64_t shapes[PROBED_SHAPES][3] = {{9, 1100, 1}, {70, 5, 1}, {2, 20, 530}};
    const int64_t *shape = shapes[probe->number % PROBED_SHAPES];
    const clt_dtype dtype = probe->launch.dtype;
    const clt_dtype wide = clt_compute_dtype(dtype);
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = dense_lines(shape[0], shape[1], shape[2]);
    CLT_TRY(clt_add_line_input(probe, INPUT, lines, dtype, false));
    if (probe->number >= PROBED_SHAPES)
        return clt_add_probe_operand(probe, TOTALS, wide, clt_part_count(lines));
    if (lines->parts > 1)
        CLT_TRY(clt_add_probe_input(probe, CARRIES, wide, clt_part_count(lines),
                                    (clt_probe_values){0}));
    return clt_add_probe_operand(probe, SUMS, dtype, lines->outer * lines->from.outer);
}

CLT_DEFINE_CPU_FORM(cumsum_cpu, "kernels/statistics/cumsum_cpu_of.h", plan_tiles);
CLT_DEFINE_GPU_FORM(cumsum_gpu, "kernels/statistics/cumsum_gpu_of.h", plan_stretches);
CLT_DEFINE_REFERENCE_FORM(cumsum_reference, "kernels/statistics/cumsum_of.h", clt_plan_parts);
static const clt_kernel cumsum_kernel = {"cumsum",
                                         &(const clt_probes){2 * PROBED_SHAPES, draw_probe},
                                         {&cumsum_cpu, &cumsum_gpu, &cumsum_reference}};

static bool plan_lines(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_parts(grid, launch, processor);
    grid->items = ((const clt_lines *)launch->geometry)->outer;
    grid->work = clt_work(grid->work, WORK_PER_BYTE);
    return true;
}

static clt_status draw_lines(clt_probe *probe) {
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = dense_lines(5, 4400, 1);
    CLT_TRY(clt_add_line_input(probe, INPUT, lines, probe->launch.dtype, false));
    return clt_add_probe_operand(probe, SUMS, probe->launch.dtype, lines->outer * lines->length);
}

CLT_DEFINE_CPU_FORM(cumsum_lines_cpu, "kernels/statistics/cumsum_lines_cpu_of.h", plan_lines);
CLT_DEFINE_REFERENCE_FORM(cumsum_lines_reference, "kernels/statistics/cumsum_lines_cpu_of.h",
                          plan_lines);
static const clt_kernel lines_kernel = {"cumsum_lines",
                                        &(const clt_probes){1, draw_lines},
                                        {&cumsum_lines_cpu, &cumsum_lines_reference}};

static bool takes_whole_lines(const clt_view *input, const clt_lines *lines) {
    const clt_context *context = clt_view_context(input);
    return lines->columns == 1 && clt_is_tuned_for(context, input->dtype, CLT_ON_CPU) &&
           (lines->length <= LONGEST_UNSHARED_LINE ||
            lines->outer >= context->processor.busy_items);
}

static clt_status launch(const clt_view *sums, const clt_view *totals, const clt_view *input,
                         const clt_view *carries, const clt_lines *lines) {
    return clt_dispatch(&(clt_launch){
        .kernel = takes_whole_lines(input, lines) ? &lines_kernel : &cumsum_kernel,
        .context = clt_view_context(input),
        .dtype = input->dtype,
        .outputs = CLT_VIEWS(sums, totals),
        .inputs = CLT_VIEWS(input, carries),
        .geometry = lines,
    });
}

/* NOLINTNEXTLINE(misc-no-recursion): each level is CLT_CUMSUM_SPAN times as short as the last */
static clt_status accumulate(const clt_view *sums, const clt_view *input, const clt_lines *lines) {
    if (lines->parts == 1 || takes_whole_lines(input, lines))
        return launch(sums, NULL, input, NULL, lines);
    const int64_t count = clt_part_count(lines);
    clt_tensor *both = NULL;
    CLT_TRY(clt_empty(&both, clt_view_context(input), clt_compute_dtype(input->dtype), 2,
                      (int64_t[]){2, count}));
    const clt_view totals = clt_flat_range(&both->view, 0, count);
    const clt_view carries = clt_flat_range(&both->view, count, count);
    const clt_lines of_totals = dense_lines(lines->outer, lines->parts, lines->columns);
    clt_status status = launch(NULL, &totals, input, NULL, lines);
    if (status == CLT_OK)
        status = accumulate(&carries, &totals, &of_totals);
    if (status == CLT_OK)
        status = launch(sums, NULL, input, &carries, lines);
    clt_release(both);
    return status;
}

enum { INPUT_PARAM, DIM_PARAM, DTYPE_PARAM };

/* The call's notes are the dim. */
static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    CLT_TRY(clt_wrap_any_dim(CLT_NOTES(int, call), call->args[DIM_PARAM].integer, input));
    clt_view *result = &call->results[0];
    *result = *input;
    CLT_TRY(clt_choose_accumulated_dtype(&result->dtype, call, &call->args[DTYPE_PARAM]));
    if (result->dtype == CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "the result would be bool; give the dtype of a number");
    clt_view_pack(result, NULL);
    return CLT_OK;
}

static clt_lines lines_along(const clt_view *view, int dim) {
    int64_t outer = 1;
    int64_t columns = 1;
    for (int i = 0; i < view->rank; i++) {
        outer *= i < dim ? view->sizes[i] : 1;
        columns *= i > dim ? view->sizes[i] : 1;
    }
    return dense_lines(outer, view->rank ? view->sizes[dim] : 1, columns);
}

static clt_status accumulate_and_cast(const clt_view *out, const clt_view *input,
                                      const clt_lines *lines) {
    if (out->dtype == input->dtype)
        return accumulate(out, input, lines);
    clt_tensor *sums = NULL;
    CLT_TRY(clt_tensor_like(&sums, clt_view_context(out), input->dtype, out));
    clt_status status = accumulate(&sums->view, input, lines);
    if (status == CLT_OK)
        status = clt_copy_view(out, &sums->view);
    clt_release(sums);
    return status;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view *out = outputs[0];
    const clt_lines lines = lines_along(out, *CLT_NOTES(const int, call));
    /* Integers wrap alike before or after a sum. */
    const clt_dtype dtype = clt_kind_of(out->dtype) == CLT_KIND_FLOAT ? out->dtype : CLT_INT64;
    clt_view input = *clt_view_arg(call, INPUT_PARAM);
    clt_tensor *copy = NULL;
    clt_status status = clt_make_dense(&input, &copy, dtype, NULL);
    if (status == CLT_OK)
        status = accumulate_and_cast(out, &input, &lines);
    clt_release(copy);
    return status;
}

const clt_op_logic clt_cumsum_logic = {.infer = infer, .lower = lower};
