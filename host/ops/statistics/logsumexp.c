/* logsumexp, as peak + log(sum(exp(input - peak))). */
#include "ops/rules.h"
#include "ops/statistics/ops.h"
#include "ops/statistics/programs.h"
#include "ops/statistics/rules.h"

#include <float.h>

enum { INPUT_PARAM, DIM_PARAM, KEEPDIM_PARAM };

static clt_status infer(clt_op_call *call) {
    const clt_dtype own = clt_view_arg(call, INPUT_PARAM)->dtype;
    CLT_TRY(clt_check_arithmetic(own, "input"));
    return clt_infer_statistic(call, &call->args[DIM_PARAM], clt_arg_of(call, KEEPDIM_PARAM)->flag,
                               clt_kind_of(own) == CLT_KIND_FLOAT ? own : CLT_FLOAT32);
}

typedef struct {
    clt_tensor *highest, *peaks, *weights, *sums;
} temporaries;

/* An infinity less itself would be NaN. Less the largest finite number, it stays what it is. */
static clt_status make_finite(const clt_view *peaks, const clt_view *highest) {
    const double largest = peaks->dtype == CLT_FLOAT64 ? DBL_MAX : FLT_MAX;
    clt_program program;
    clt_program_init(&program);
    int args[CLT_MAX_ARITY] = {clt_emit_load(&program, 1, highest, peaks->dtype)};
    args[1] = clt_emit_number(&program, -largest, peaks->dtype);
    args[2] = clt_emit_number(&program, largest, peaks->dtype);
    clt_program_store(&program, clt_program_op(&program, CLT_STEP_CLAMP, args), 0);
    return clt_run_program(&program, (const clt_view *[]){peaks, highest}, 2);
}

static clt_status add_logarithms(const clt_view *out, const temporaries *made) {
    const clt_view results = clt_flattened(out);
    const clt_view sums = clt_flattened(&made->sums->view);
    const clt_view peaks = clt_flattened(&made->peaks->view);
    clt_program program;
    clt_program_init(&program);
    const int logarithm =
        clt_emit_unary(&program, CLT_STEP_LOG, clt_program_load(&program, 1, sums.dtype));
    const int peak = clt_program_load(&program, 2, peaks.dtype);
    clt_emit_result(&program, clt_emit_binary(&program, CLT_STEP_ADD, logarithm, peak), out);
    return clt_run_program(&program, (const clt_view *[]){&results, &sums, &peaks}, 3);
}

/* A dense tensor of the view's shape, whose dims are in the sum's order. */
static clt_status allocate(clt_tensor **tensor, const clt_view *shape, clt_dtype dtype,
                           const clt_reduction *sum) {
    clt_view layout = *shape;
    layout.dtype = dtype;
    CLT_TRY(clt_check_sizes(&layout));
    clt_view_pack(&layout, sum->order);
    return clt_tensor_allocate(tensor, clt_view_context(shape), &layout);
}

static clt_status compute(const clt_view *out, const clt_view *input, clt_reduction sum,
                          temporaries *made) {
    sum.dtype = clt_compute_dtype(out->dtype);
    clt_reduction highest = {CLT_REDUCE_EXTREME, CLT_LARGEST, sum.dims, input->dtype};
    CLT_TRY(clt_reduce_to_new(&made->highest, &highest, input));
    CLT_TRY(allocate(&made->peaks, &made->highest->view, sum.dtype, &sum));
    CLT_TRY(make_finite(&made->peaks->view, &made->highest->view));
    CLT_TRY(allocate(&made->weights, input, sum.dtype, &sum));
    CLT_TRY(clt_exponentiate_gaps(&made->weights->view, input, &made->peaks->view));
    CLT_TRY(allocate(&made->sums, &made->highest->view, sum.dtype, &sum));
    CLT_TRY(clt_reduce(&sum, &made->weights->view, &(clt_reduced){&made->sums->view}));
    return add_logarithms(out, made);
}

static clt_status lower_slab(const void *sum, const clt_view *slab, const clt_reduced *outputs) {
    temporaries made = {0};
    const clt_status status = compute(outputs->values, slab, *(const clt_reduction *)sum, &made);
    clt_release(made.highest);
    clt_release(made.peaks);
    clt_release(made.weights);
    clt_release(made.sums);
    return status;
}

/* Slabs bound the memory that the weights take. */
static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_statistic *notes = CLT_NOTES(const clt_statistic, call);
    if (notes->count == 0)
        return clt_fill_view(outputs[0], clt_float(-INFINITY));
    const clt_slab_work work = {lower_slab, &notes->sum, notes->sum.order, ~notes->sum.dims};
    return clt_for_each_slab(&work, clt_view_arg(call, INPUT_PARAM), &(clt_reduced){outputs[0]});
}

const clt_op_logic clt_logsumexp_logic = {.infer = infer, .lower = lower};
