/* var and std. */
#include "ops/reduce/stage.h"
#include "ops/statistics/moments.h"
#include "ops/statistics/ops.h"
#include "ops/statistics/programs.h"
#include "ops/statistics/rules.h"

enum { INPUT_PARAM, DIM_PARAM, UNBIASED_PARAM, KEEPDIM_PARAM, CORRECTION_PARAM };

/* As in PyTorch, a flag in the place of dim is `unbiased`. */
static clt_status read_correction(double *correction, const clt_op_call *call) {
    int given = 0;
    *correction = 1;
    for (int param = DIM_PARAM; param <= UNBIASED_PARAM; param++) {
        if (call->args[param].kind == CLT_ARG_BOOL) {
            *correction = call->args[param].flag;
            given++;
        }
    }
    if (call->args[CORRECTION_PARAM].kind != CLT_ARG_ABSENT) {
        *correction = clt_number_of_arg(&call->args[CORRECTION_PARAM]);
        given++;
    }
    return given > 1 ? clt_fail(CLT_BAD_ARGUMENT, "give unbiased or correction, and only once")
                     : CLT_OK;
}

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    CLT_TRY(clt_check_float_input(input));
    CLT_TRY(clt_infer_statistic(call, &call->args[DIM_PARAM], clt_arg_of(call, KEEPDIM_PARAM)->flag,
                                input->dtype));
    return read_correction(&CLT_NOTES(clt_statistic, call)->parameter, call);
}

/* Gives the dims in the run a size of 1. */
static void collapse(clt_view *shape, unsigned run) {
    for (int dim = 0; dim < shape->rank; dim++)
        shape->sizes[dim] = run >> dim & 1 ? 1 : shape->sizes[dim];
}

/* The innermost run of dims takes the elements, and each further run joins moments. */
static clt_status find_moments(clt_tensor **moments, const clt_reduction *sum, clt_stage *stage) {
    clt_view shape = stage->values;
    unsigned run = clt_innermost_run(sum, &shape, sum->dims);
    clt_lines lines = {0};
    CLT_TRY(clt_stage_lines(&lines, stage, run));
    CLT_TRY(clt_find_moments(moments, &stage->values, lines));
    collapse(&shape, run);
    while ((run = clt_innermost_run(sum, &shape, sum->dims))) {
        clt_find_lines(&lines, &shape, sum->order, run);
        CLT_TRY(clt_join_moments(moments, lines.outer, lines.length, lines.columns));
        collapse(&shape, run);
    }
    return CLT_OK;
}

static clt_status divide_squares(const clt_op_call *call, const clt_view *out,
                                 const clt_tensor *moments) {
    const clt_statistic *notes = CLT_NOTES(const clt_statistic, call);
    const double freedom = (double)notes->count - notes->parameter;
    const clt_view squares = clt_plane_of(moments, CLT_SQUARES);
    const clt_view results = clt_flattened(out);
    clt_program program;
    clt_program_init(&program);
    int value = clt_program_load(&program, 1, squares.dtype);
    value = clt_emit_binary(&program, CLT_STEP_DIVIDE, value,
                            clt_emit_number(&program, freedom < 0 ? 0 : freedom, squares.dtype));
    if (call->row->which == CLT_OP_std)
        value = clt_emit_unary(&program, CLT_STEP_SQRT, value);
    clt_emit_result(&program, value, out);
    return clt_run_program(&program, (const clt_view *[]){&results, &squares}, 2);
}

static clt_status lower_slab(const void *argument, const clt_view *slab,
                             const clt_reduced *outputs) {
    const clt_op_call *call = argument;
    const clt_reduction *sum = &CLT_NOTES(const clt_statistic, call)->sum;
    clt_stage stage;
    clt_open_stage(&stage, slab, sum->order);
    clt_tensor *moments = NULL;
    clt_status status = find_moments(&moments, sum, &stage);
    if (status == CLT_OK)
        status = divide_squares(call, outputs->values, moments);
    clt_release(moments);
    return clt_close_stage(&stage, status);
}

/* An input that is not lines as it lies is copied, and so goes in slabs. */
static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_statistic *notes = CLT_NOTES(const clt_statistic, call);
    const clt_reduction *sum = &notes->sum;
    if (notes->count == 0)
        return clt_fill_view(outputs[0], clt_float(NAN));
    const clt_reduced results = {outputs[0]};
    clt_lines lines;
    if (clt_find_lines(&lines, input, sum->order, clt_innermost_run(sum, input, sum->dims)))
        return lower_slab(call, input, &results);
    return clt_for_each_slab(&(clt_slab_work){lower_slab, call, sum->order, ~sum->dims}, input,
                             &results);
}

const clt_op_logic clt_variance_logic = {.infer = infer, .lower = lower};
