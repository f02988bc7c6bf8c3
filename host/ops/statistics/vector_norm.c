/* norm and vector_norm. */
#include "ops/rules.h"
#include "ops/statistics/kernels.h"
#include "ops/statistics/ops.h"
#include "ops/statistics/programs.h"
#include "ops/statistics/rules.h"

enum { INPUT_PARAM, P_PARAM, DIM_PARAM, KEEPDIM_PARAM, DTYPE_PARAM };

static clt_status choose_dtype(clt_dtype *dtype, const clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    CLT_TRY(clt_check_float_input(input));
    const clt_arg *given = &call->args[DTYPE_PARAM];
    *dtype = given->kind == CLT_ARG_ABSENT ? input->dtype : given->dtype;
    if (clt_kind_of(*dtype) != CLT_KIND_FLOAT || clt_promote(input->dtype, *dtype) != *dtype)
        return clt_fail(CLT_BAD_DTYPE, "dtype is %s, which cannot hold the input's %s",
                        clt_dtype_name(*dtype), clt_dtype_name(input->dtype));
    return CLT_OK;
}

static clt_status infer(clt_op_call *call) {
    const clt_arg *p = clt_arg_of(call, P_PARAM);
    const clt_arg *dim = &call->args[DIM_PARAM];
    const bool is_frobenius = p->kind == CLT_ARG_TEXT;
    if (is_frobenius && dim->kind == CLT_ARG_INTS && dim->ints.count > 2)
        return clt_fail(CLT_BAD_ARGUMENT, "p is 'fro', which takes at most 2 dims; give p=2");
    clt_dtype dtype = CLT_FLOAT32;
    CLT_TRY(choose_dtype(&dtype, call));
    CLT_TRY(clt_infer_statistic(call, dim, clt_arg_of(call, KEEPDIM_PARAM)->flag, dtype));
    clt_statistic *notes = CLT_NOTES(clt_statistic, call);
    notes->parameter = is_frobenius ? 2 : clt_number_of_arg(p);
    if (notes->count == 0 && (notes->parameter < 0 || notes->parameter == INFINITY))
        return clt_fail(
            CLT_BAD_SHAPE,
            "the input %s has no elements along the dims to reduce, and so has no norm of order %g",
            clt_view_shape(clt_view_arg(call, INPUT_PARAM)).text, notes->parameter);
    return CLT_OK;
}

/* terms = |input| ** p, or for an infinite p just |input|. */
static clt_status find_terms(const clt_view *terms, const clt_view *input, double p) {
    clt_program program;
    clt_program_init(&program);
    const clt_dtype wide = clt_compute_dtype(terms->dtype);
    int term = clt_emit_unary(&program, CLT_STEP_ABS, clt_emit_load(&program, 1, input, wide));
    if (p == 3) {
        const int square = clt_emit_binary(&program, CLT_STEP_MUL, term, term);
        term = clt_emit_binary(&program, CLT_STEP_MUL, square, term);
    } else if (!isinf(p)) {
        term = clt_emit_binary(&program, CLT_STEP_POW, term, clt_emit_number(&program, p, wide));
    }
    clt_emit_result(&program, term, terms);
    return clt_run_program(&program, (const clt_view *[]){terms, input}, 2);
}

static clt_status reduce_terms(const clt_view *totals, const clt_statistic *norm,
                               const clt_view *input) {
    clt_view layout = *input;
    layout.dtype = totals->dtype;
    CLT_TRY(clt_check_sizes(&layout));
    clt_view_pack(&layout, norm->sum.order);
    clt_tensor *terms = NULL;
    CLT_TRY(clt_tensor_allocate(&terms, clt_view_context(input), &layout));
    clt_reduction reduction = norm->sum;
    reduction.dtype = totals->dtype;
    if (isinf(norm->parameter)) {
        reduction.kind = CLT_REDUCE_EXTREME;
        reduction.ranking = norm->parameter > 0 ? CLT_LARGEST : CLT_SMALLEST;
    }
    clt_status status = find_terms(&terms->view, input, norm->parameter);
    if (status == CLT_OK)
        status = clt_reduce(&reduction, &terms->view, &(clt_reduced){totals});
    clt_release(terms);
    return status;
}

static clt_status find_totals(const clt_view *totals, const clt_statistic *norm,
                              const clt_view *input) {
    const double p = norm->parameter;
    clt_reduction sum = norm->sum;
    if (p == 0) {
        sum.dtype = CLT_BOOL;
    } else if (p == 1 || p == 2) {
        sum.first_kernel = p == 1 ? &clt_sum_magnitudes_kernel : &clt_sum_squares_kernel;
        sum.dtype = sum.dtype == CLT_FLOAT64 ? CLT_FLOAT64 : input->dtype;
    } else {
        return reduce_terms(totals, norm, input);
    }
    return clt_reduce(&sum, input, &(clt_reduced){totals});
}

static clt_status take_root(const clt_view *out, const clt_view *totals, double p) {
    clt_program program;
    clt_program_init(&program);
    const int total = clt_program_load(&program, 1, totals->dtype);
    const int root = p == 2 ? clt_emit_unary(&program, CLT_STEP_SQRT, total)
                            : clt_emit_binary(&program, CLT_STEP_POW, total,
                                              clt_emit_number(&program, 1 / p, totals->dtype));
    clt_emit_result(&program, root, out);
    return clt_run_program(&program, (const clt_view *[]){out, totals}, 2);
}

static clt_status lower_slab(const void *argument, const clt_view *slab,
                             const clt_reduced *outputs) {
    const clt_statistic *norm = argument;
    const double p = norm->parameter;
    const clt_view *out = outputs->values;
    if (p == 0 || p == 1 || isinf(p))
        return find_totals(out, norm, slab);
    clt_tensor *totals = NULL;
    CLT_TRY(clt_tensor_like(&totals, clt_view_context(out), clt_compute_dtype(out->dtype), out));
    clt_status status = find_totals(&totals->view, norm, slab);
    if (status == CLT_OK)
        status = take_root(out, &totals->view, p);
    clt_release(totals);
    return status;
}

/* Slabs bound the memory that the terms take. */
static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_statistic *norm = CLT_NOTES(const clt_statistic, call);
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_reduced results = {outputs[0]};
    if (norm->count == 0)
        return clt_fill_view(outputs[0], clt_int(0));
    if (norm->parameter == 1 || norm->parameter == 2)
        return lower_slab(norm, input, &results);
    const clt_slab_work work = {lower_slab, norm, norm->sum.order, ~norm->sum.dims};
    return clt_for_each_slab(&work, input, &results);
}

const clt_op_logic clt_vector_norm_logic = {.infer = infer, .lower = lower};
