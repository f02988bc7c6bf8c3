/* Layer norm and RMS norm. */
#include "kernels/norm/layer_norm.h"
#include "backends/cpu/loop.h"
#include "ops/norm/norm.h"
#include "ops/norm/sweeps.h"
#include "ops/statistics/rules.h"
#include "ops/target.h"
#include "program/run.h"

#include <float.h>
#include <string.h>

enum { INPUT_PARAM, SHAPE_PARAM, WEIGHT_PARAM, BIAS_PARAM };

enum {
    WORK_PER_ELEMENT = 24,
    LINE_OVERHEAD = 80, /* a line's divisions and root take as long as this many elements */
    SUMS_PER_LINE = 3,
};

static bool plan_lines(clt_grid *grid, const clt_launch *launch,
                       CLT_UNUSED const clt_processor *processor) {
    const clt_layer_norm_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_layer_norm_geometry, grid) = *geometry;
    grid->items = geometry->lines.outer;
    grid->work =
        clt_work(grid->items, clt_work(geometry->lines.length + LINE_OVERHEAD, WORK_PER_ELEMENT));
    return true;
}

static bool plan_cpu_lines(clt_grid *grid, const clt_launch *launch,
                           const clt_processor *processor) {
    const clt_layer_norm_geometry *geometry = launch->geometry;
    return !geometry->has_narrow_parameters && plan_lines(grid, launch, processor);
}

static clt_team_work team_work(const clt_launch *launch) {
    const clt_layer_norm_geometry *geometry = launch->geometry;
    return clt_norm_work(launch, (clt_team_work){CLT_HOLD_LINES, .writes_lines = true,
                                                 .folds = SUMS_PER_LINE,
                                                 .option = clt_layer_norm_option(geometry)});
}

bool clt_plan_layer_norm_teams(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    if (!clt_plan_teams(grid, launch, processor))
        return false;
    const clt_layer_norm_geometry *geometry = launch->geometry;
    CLT_PARAMETERS(clt_layer_norm_teams, grid)->geometry = *geometry;
    return true;
}

static clt_layer_norm_geometry find_geometry(int64_t lines, int64_t length, clt_scalar epsilon,
                                             clt_dtype dtype) {
    clt_layer_norm_geometry geometry = {
        .lines = {.outer = lines, .length = length, .columns = 1, .from = {length, 1, 1}},
        .epsilon_bits = clt_value_of(epsilon, clt_compute_dtype(dtype)).u64,
    };
    clt_cut_lines(&geometry.lines, length, length);
    return geometry;
}

clt_status clt_add_layer_norm_parameters(clt_probe *probe, int weight,
                                         clt_layer_norm_geometry *geometry) {
    const clt_team_key *key = clt_team_key_of(probe->variant);
    geometry->is_rms = key ? (key->option & CLT_RMS_OPTION) != 0 : probe->number == 1;
    if (probe->number % 2)
        return CLT_OK;
    const bool is_narrow = key ? key->option & CLT_NARROW_OPTION
                               : probe->number == 2 && probe->processor.kind == CLT_ON_GPU;
    const clt_dtype dtype =
        is_narrow ? probe->launch.dtype : clt_compute_dtype(probe->launch.dtype);
    geometry->has_narrow_parameters = is_narrow;
    for (int operand = weight; operand <= weight + 1; operand++)
        CLT_TRY(clt_add_probe_input(probe, operand, dtype, geometry->lines.length,
                                    (clt_probe_values){0}));
    return CLT_OK;
}

static clt_status draw_probe(clt_probe *probe) {
    enum { VALUES, INPUT, WEIGHT };
    const clt_dtype dtype = probe->launch.dtype;
    const clt_lines shape = clt_draw_lines(probe);
    if (shape.columns > 1)
        return CLT_OK;
    clt_layer_norm_geometry *geometry = CLT_PROBE_GEOMETRY(clt_layer_norm_geometry, probe);
    *geometry = find_geometry(shape.outer, shape.length, clt_float(1e-3), dtype);
    probe->needs_exact_arithmetic = true;
    CLT_TRY(clt_add_line_output(probe, VALUES, &geometry->lines));
    CLT_TRY(clt_add_line_input(probe, INPUT, &geometry->lines, dtype, false));
    return clt_add_layer_norm_parameters(probe, WEIGHT, geometry);
}

static const clt_probes probes = {CLT_PROBED_LINE_SHAPES, draw_probe};

CLT_DEFINE_CPU_FORM(layer_norm_cpu, "kernels/norm/layer_norm_cpu_of.h", plan_cpu_lines);
CLT_DEFINE_TEAM_FORMS(layer_norm_gpu, "kernels/norm/layer_norm_gpu_of.h", clt_plan_layer_norm_teams,
                      team_work, draw_probe);
CLT_DEFINE_REFERENCE_FORM(layer_norm_reference, "kernels/norm/layer_norm_of.h", plan_lines);
static const clt_kernel layer_norm_kernel = {
    "layer_norm",
    &probes,
    {&layer_norm_cpu, CLT_TEAM_FORMS(layer_norm_gpu), &layer_norm_reference}};

/* Gives normalized_shape as the shape of a view. */
static clt_status find_line_shape(clt_view *line, const clt_arg *shape, const clt_view *input) {
    const bool is_list = shape->kind == CLT_ARG_INTS;
    CLT_TRY(clt_view_init(line, input->dtype, is_list ? clt_rank_of_list(shape) : 1,
                          is_list ? shape->ints.values : &shape->integer));
    if (line->rank == 0)
        return clt_fail(CLT_BAD_SHAPE, "normalized_shape must have at least one size");
    if (line->rank > input->rank || memcmp(line->sizes, input->sizes + input->rank - line->rank,
                                           line->rank * sizeof(int64_t)) != 0)
        return clt_fail(CLT_BAD_SHAPE,
                        "normalized_shape is %s, but the input's shape %s does not end with that",
                        clt_view_shape(line).text, clt_view_shape(input).text);
    return CLT_OK;
}

static bool is_rms(const clt_op_call *call) {
    return call->row->which == CLT_OP_rms_norm;
}

/* RMS norm has no bias. */
static const clt_arg *weights_arg(const clt_op_call *call, int param) {
    static const clt_arg absent = {CLT_ARG_ABSENT};
    return param == BIAS_PARAM && is_rms(call) ? &absent : &call->args[param];
}

/* It is the last parameter. RMS norm's default depends on the dtype. */
static clt_scalar epsilon_of(const clt_op_call *call, clt_dtype dtype) {
    const clt_arg *eps = clt_arg_of(call, call->row->op.param_count - 1);
    if (eps->kind == CLT_ARG_ABSENT)
        return clt_float(dtype == CLT_FLOAT64 ? DBL_EPSILON : FLT_EPSILON);
    return eps->scalar;
}

static clt_status check_weights(const clt_op_call *call, int param, const clt_view *line) {
    if (weights_arg(call, param)->kind == CLT_ARG_ABSENT)
        return CLT_OK;
    const char *name = call->row->op.params[param].name;
    const clt_view *weights = clt_view_arg(call, param);
    CLT_TRY(clt_check_context(weights, name, call->context));
    if (!clt_same_shape(weights, line))
        return clt_fail(CLT_BAD_SHAPE, "%s has shape %s, but normalized_shape is %s", name,
                        clt_view_shape(weights).text, clt_view_shape(line).text);
    return clt_check_weights_dtype(weights, name, line->dtype);
}

/* The call's notes are the length of a line. */
static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    CLT_TRY(clt_check_float_input(input));
    clt_view line;
    CLT_TRY(find_line_shape(&line, &call->args[SHAPE_PARAM], input));
    CLT_TRY(check_weights(call, WEIGHT_PARAM, &line));
    CLT_TRY(check_weights(call, BIAS_PARAM, &line));
    *CLT_NOTES(int64_t, call) = clt_view_count(&line);
    call->results[0] = *input;
    clt_view_pack(&call->results[0], NULL);
    return CLT_OK;
}

/* An argument as the kernel takes it. */
typedef struct {
    const clt_view *view; /* NULL if the argument is absent */
    clt_view dense;
    clt_tensor *copy; /* NULL if the argument needed none */
} dense_operand;

static clt_status open_operand(dense_operand *operand, const clt_arg *arg, clt_dtype dtype) {
    if (arg->kind == CLT_ARG_ABSENT)
        return CLT_OK;
    operand->dense = arg->tensor->view;
    operand->view = &operand->dense;
    return clt_make_dense(&operand->dense, &operand->copy, dtype, NULL);
}

/* A GPU widens 16-bit parameters as it loads them, which saves two launches. A CPU reads them for
 * every line, and so gains by wide copies. */
static bool takes_narrow_parameters(const clt_op_call *call, clt_dtype dtype) {
    bool takes =
        dtype != clt_compute_dtype(dtype) && clt_is_tuned_for(call->context, dtype, CLT_ON_GPU);
    for (int param = WEIGHT_PARAM; param <= BIAS_PARAM; param++)
        takes &= weights_arg(call, param)->kind == CLT_ARG_ABSENT ||
                 clt_view_arg(call, param)->dtype == dtype;
    return takes;
}

static clt_status launch(const clt_op_call *call, const clt_view *out, dense_operand *input,
                         dense_operand *weight, dense_operand *bias) {
    const bool is_narrow = takes_narrow_parameters(call, out->dtype);
    const clt_dtype parameter_dtype = is_narrow ? out->dtype : clt_compute_dtype(out->dtype);
    CLT_TRY(open_operand(input, &call->args[INPUT_PARAM], out->dtype));
    CLT_TRY(open_operand(weight, &call->args[WEIGHT_PARAM], parameter_dtype));
    CLT_TRY(open_operand(bias, weights_arg(call, BIAS_PARAM), parameter_dtype));
    const int64_t length = *CLT_NOTES(const int64_t, call);
    clt_layer_norm_geometry geometry = find_geometry(clt_view_count(out) / length, length,
                                                     epsilon_of(call, out->dtype), out->dtype);
    geometry.has_narrow_parameters = is_narrow;
    geometry.is_rms = is_rms(call);
    const clt_launch whole = {
        .kernel = &layer_norm_kernel,
        .context = call->context,
        .dtype = out->dtype,
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(input->view, weight->view, bias->view),
        .geometry = &geometry,
    };
    const bool takes_sweeps = length > CLT_SPAN &&
                              clt_is_tuned_for(call->context, out->dtype, CLT_ON_GPU) &&
                              !clt_has_tuned_form(&whole);
    return takes_sweeps ? clt_layer_norm_in_sweeps(&whole) : clt_dispatch(&whole);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    dense_operand input = {0};
    dense_operand weight = {0};
    dense_operand bias = {0};
    const clt_status status = launch(call, outputs[0], &input, &weight, &bias);
    clt_release(input.copy);
    clt_release(weight.copy);
    clt_release(bias.copy);
    return status;
}

const clt_op_logic clt_layer_norm_logic = {.infer = infer, .lower = lower};
