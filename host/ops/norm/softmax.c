/* Softmax and its logarithm: one kernel where its lines suit that, and otherwise sweeps or separate
 * ops with the same bits. */
#include "backends/cpu/loop.h"
#include "ops/norm/norm.h"
#include "ops/norm/sweeps.h"
#include "ops/reduce/reduce.h"
#include "ops/reduce/stage.h"
#include "ops/statistics/programs.h"
#include "program/run.h"

enum { LONGEST_CPU_LINE = CLT_SPAN * CLT_SPAN, NARROWEST_BLOCK = 4, WORK_PER_BYTE = 8 };

static clt_status scale(const clt_view *out, const clt_view *weights, const clt_view *sums) {
    clt_program program;
    clt_program_init(&program);
    const int sum = clt_program_load(&program, 1, sums->dtype);
    const int one = clt_emit_number(&program, 1, sums->dtype);
    clt_program_store(&program, clt_emit_binary(&program, CLT_STEP_DIVIDE, one, sum), 0);
    CLT_TRY(clt_run_program(&program, (const clt_view *[]){sums, sums}, 2));

    clt_program_init(&program);
    const int weight = clt_program_load(&program, 1, weights->dtype);
    const int factor = clt_program_load(&program, 2, sums->dtype);
    clt_emit_result(&program, clt_emit_binary(&program, CLT_STEP_MUL, weight, factor), out);
    return clt_run_program(&program, (const clt_view *[]){out, weights, sums}, 3);
}

static clt_status subtract_logarithms(const clt_view *out, const clt_view *input,
                                      const clt_view *peaks, const clt_view *sums) {
    clt_program program;
    clt_program_init(&program);
    const int sum = clt_program_load(&program, 1, sums->dtype);
    clt_program_store(&program, clt_emit_unary(&program, CLT_STEP_LOG, sum), 0);
    CLT_TRY(clt_run_program(&program, (const clt_view *[]){sums, sums}, 2));

    clt_program_init(&program);
    const int gap = clt_emit_gap(&program, input, peaks, sums->dtype);
    const int logarithm = clt_program_load(&program, 3, sums->dtype);
    clt_emit_result(&program, clt_emit_binary(&program, CLT_STEP_SUB, gap, logarithm), out);
    return clt_run_program(&program, (const clt_view *[]){out, input, peaks, sums}, 4);
}

static clt_status run_separate_ops(const clt_view *out, const clt_view *input, int dim,
                                   bool gives_logarithms) {
    const clt_dtype wide = clt_compute_dtype(input->dtype);
    clt_reduction highest = {CLT_REDUCE_EXTREME, CLT_LARGEST, .dims = 1U << dim,
                             .dtype = input->dtype};
    clt_reduction sum = {CLT_REDUCE_SUM, .dims = 1U << dim, .dtype = wide};
    clt_tensor *peak = NULL;
    clt_tensor *weights = NULL;
    clt_tensor *total = NULL;
    clt_status status = clt_reduce_to_new(&peak, &highest, input);
    if (status == CLT_OK)
        status = clt_tensor_like(&weights, clt_view_context(out), wide, out);
    if (status == CLT_OK)
        status = clt_exponentiate_gaps(&weights->view, input, &peak->view);
    if (status == CLT_OK)
        status = clt_reduce_to_new(&total, &sum, &weights->view);
    if (status == CLT_OK)
        status = gives_logarithms ? subtract_logarithms(out, input, &peak->view, &total->view)
                                  : scale(out, &weights->view, &total->view);
    clt_release(peak);
    clt_release(weights);
    clt_release(total);
    return status;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const int size = clt_item_size(launch->dtype);
    const int wide_size = clt_item_size(clt_compute_dtype(launch->dtype));
    clt_plan_line_tiles(grid, launch, processor, true, wide_size);
    grid->work = clt_work(grid->work, WORK_PER_BYTE);
    const clt_lines *lines = CLT_PARAMETERS(clt_lines, grid);
    if (!clt_tile_is_a_line(lines)) {
        grid->scratch_bytes += (size_t)lines->width * wide_size; /* for the peaks */
        return lines->length <= CLT_SPAN && lines->width >= NARROWEST_BLOCK;
    }
    /* The scratch holds the parts' sums, and the weights too if they are wider than the results. */
    const int64_t kept =
        size == wide_size ? clt_divide_up(lines->length, CLT_SPAN) : CLT_SPAN + lines->length;
    grid->scratch_bytes = (size_t)kept * wide_size;
    return lines->length <= LONGEST_CPU_LINE;
}

/* The folds are the peak and the sum. */
static clt_team_work team_work(const clt_launch *launch) {
    const clt_lines *lines = launch->geometry;
    return clt_norm_work(launch, (clt_team_work){CLT_HOLD_LINES, .writes_lines = true, .folds = 2,
                                                 .option = (int)lines->gives_logarithms});
}

static clt_status draw_probe(clt_probe *probe) {
    enum { VALUES, INPUT };
    const clt_dtype dtype = probe->launch.dtype;
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = clt_draw_lines(probe);
    clt_cut_lines(lines, lines->length, lines->length);
    lines->gives_logarithms = clt_probes_logarithms(probe);
    probe->needs_exact_arithmetic = true;
    CLT_TRY(clt_add_line_output(probe, VALUES, lines));
    return clt_add_line_input(probe, INPUT, lines, dtype, false);
}

static const clt_probes probes = {CLT_PROBED_LINE_SHAPES, draw_probe};

CLT_DEFINE_CPU_FORM(softmax_cpu, "kernels/norm/softmax_cpu_of.h", plan_tiles);
CLT_DEFINE_TEAM_FORMS(softmax_gpu, "kernels/norm/softmax_gpu_of.h", clt_plan_teams, team_work,
                      draw_probe);
CLT_DEFINE_REFERENCE_FORM(softmax_reference, "kernels/norm/softmax_of.h", clt_plan_parts);
static const clt_kernel softmax_kernel = {
    "softmax", &probes, {&softmax_cpu, CLT_TEAM_FORMS(softmax_gpu), &softmax_reference}};

static clt_status compute(const clt_view *out, clt_stage *stage, int dim, bool gives_logarithms) {
    if (stage->values.dtype != out->dtype)
        CLT_TRY(clt_make_dense(&stage->values, &stage->owner, out->dtype, stage->order));
    clt_lines lines;
    CLT_TRY(clt_stage_lines(&lines, stage, 1U << dim));
    clt_cut_lines(&lines, lines.length, lines.length);
    lines.gives_logarithms = gives_logarithms;
    const clt_launch launch = {
        .kernel = &softmax_kernel,
        .context = clt_view_context(out),
        .dtype = out->dtype,
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(&stage->values),
        .geometry = &lines,
    };
    if (clt_has_tuned_form(&launch))
        return clt_dispatch(&launch);
    const bool is_dense = lines.columns == 1 && lines.from.line == 1;
    return is_dense && clt_is_tuned_for(launch.context, launch.dtype, CLT_ON_GPU)
               ? clt_softmax_in_sweeps(&launch)
               : run_separate_ops(out, &stage->values, dim, gives_logarithms);
}

typedef struct {
    int dim;
    int order[CLT_MAX_RANK];
} softmax_notes;

static clt_status infer(clt_op_call *call) {
    enum { INPUT_PARAM, DIM_PARAM, DTYPE_PARAM };
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_arg *dtype = &call->args[DTYPE_PARAM];
    softmax_notes *notes = CLT_NOTES(softmax_notes, call);
    CLT_TRY(clt_wrap_any_dim(&notes->dim, call->args[DIM_PARAM].integer, input));
    clt_view *result = &call->results[0];
    *result = *input;
    result->dtype = dtype->kind == CLT_ARG_ABSENT ? input->dtype : dtype->dtype;
    if (clt_kind_of(result->dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the result would be %s; give a float dtype",
                        clt_dtype_name(result->dtype));
    clt_memory_order(notes->order, input, &input, 1);
    clt_view_pack(result, notes->order);
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const softmax_notes *notes = CLT_NOTES(const softmax_notes, call);
    clt_stage stage;
    clt_open_stage(&stage, clt_view_arg(call, 0), notes->order);
    return clt_close_stage(
        &stage, compute(outputs[0], &stage, notes->dim, call->row->which == CLT_OP_log_softmax));
}

const clt_op_logic clt_softmax_logic = {.infer = infer, .lower = lower};
