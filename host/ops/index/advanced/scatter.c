/* scatter, scatter_add and index_add, which write along one dim. */
#include "ops/index/advanced/offsets.h"
#include "ops/index/advanced/ops.h"
#include "ops/index/advanced/scattering.h"
#include "ops/rules.h"
#include "ops/target.h"

#include <string.h>

enum { INPUT_PARAM, DIM_PARAM, INDEX_PARAM, SOURCE_PARAM, REDUCE_PARAM, ALPHA_PARAM = 4 };

/* Checks what the three ops share. The notes have all of the work but its result. */
static clt_status begin(clt_op_call *call, clt_scatter_mode mode) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_view *index = clt_view_arg(call, INDEX_PARAM);
    const clt_arg *source = &call->args[SOURCE_PARAM];
    const char *source_name = call->row->op.params[SOURCE_PARAM].name;
    clt_scattering *work = CLT_NOTES(clt_scattering, call);
    *work = (clt_scattering){.index = clt_with_a_dim(index), .mode = mode};
    CLT_TRY(clt_wrap_any_dim(&work->dim, call->args[DIM_PARAM].integer, input));
    CLT_TRY(clt_check_index_dtype(index, "index"));
    CLT_TRY(clt_check_context(index, "index", call->context));
    if (mode != CLT_SCATTER_ASSIGN)
        CLT_TRY(clt_check_arithmetic(input->dtype, "the input"));
    if (source->kind == CLT_ARG_SCALAR) {
        CLT_TRY(clt_check_fits(source->scalar, input->dtype, "value"));
        work->values = work->index;
    } else {
        CLT_TRY(clt_check_values_for(input, &source->tensor->view, source_name));
        work->values = clt_with_a_dim(&source->tensor->view);
    }
    return clt_infer_changed_input(call);
}

static bool fits_within(const clt_view *inner, const clt_view *outer, int free_dim) {
    bool fits = inner->rank == outer->rank;
    for (int dim = 0; fits && dim < inner->rank; dim++)
        fits = dim == free_dim || inner->sizes[dim] <= outer->sizes[dim];
    return fits;
}

static clt_status infer_elements(clt_op_call *call, clt_scatter_mode mode) {
    CLT_TRY(begin(call, mode));
    clt_scattering *work = CLT_NOTES(clt_scattering, call);
    const clt_view input = clt_with_a_dim(clt_view_arg(call, INPUT_PARAM));
    if (clt_view_is_empty(&work->index)) /* nothing is written, so any shapes will do */
        return CLT_OK;
    if (!fits_within(&work->index, &input, work->dim))
        return clt_fail(CLT_BAD_SHAPE,
                        "index %s must have as many dims as the input %s, and be no longer along "
                        "any but dim %d",
                        clt_view_shape(&work->index).text, clt_view_shape(&input).text, work->dim);
    if (!fits_within(&work->index, &work->values, -1))
        return clt_fail(CLT_BAD_SHAPE,
                        "index %s must have as many dims as src %s, and be no longer along any",
                        clt_view_shape(&work->index).text, clt_view_shape(&work->values).text);
    memcpy(work->values.sizes, work->index.sizes, sizeof work->index.sizes);
    return CLT_OK;
}

static clt_status infer_scatter(clt_op_call *call) {
    const clt_arg *reduce = &call->args[REDUCE_PARAM];
    if (reduce->kind == CLT_ARG_ABSENT)
        return infer_elements(call, CLT_SCATTER_ASSIGN);
    return infer_elements(call, strcmp(reduce->text, "add") == 0 ? CLT_SCATTER_ADD
                                                                 : CLT_SCATTER_MULTIPLY);
}

static clt_status infer_scatter_add(clt_op_call *call) {
    return infer_elements(call, CLT_SCATTER_ADD);
}

static clt_status check_alpha(clt_scalar alpha, clt_dtype dtype) {
    if (alpha.kind == CLT_SCALAR_FLOAT && clt_kind_of(dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "alpha is a float, and the input is %s",
                        clt_dtype_name(dtype));
    return clt_check_fits(alpha, clt_compute_dtype(dtype), "alpha");
}

static clt_status infer_index_add(clt_op_call *call) {
    CLT_TRY(begin(call, CLT_SCATTER_ADD));
    clt_scattering *work = CLT_NOTES(clt_scattering, call);
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_view *source = clt_view_arg(call, SOURCE_PARAM);
    CLT_TRY(check_alpha(clt_arg_of(call, ALPHA_PARAM)->scalar, input->dtype));
    if (work->index.rank > 1)
        return clt_fail(CLT_BAD_SHAPE, "index has shape %s, and must be a list of positions",
                        clt_view_shape(&work->index).text);
    clt_view slices = clt_with_a_dim(input);
    slices.sizes[work->dim] = work->index.sizes[0];
    if (source->rank != input->rank || !clt_same_shape(&work->values, &slices))
        return clt_fail(CLT_BAD_SHAPE,
                        "source %s must have a slice of the input %s for each element of index %s",
                        clt_view_shape(source).text, clt_view_shape(input).text,
                        clt_view_shape(&work->index).text);
    while (work->index.rank < slices.rank)
        clt_view_add_dim(&work->index, work->index.rank <= work->dim ? 0 : work->index.rank);
    return CLT_OK;
}

/* Replaces the values with their products. */
static clt_status scale(clt_view *values, clt_scalar alpha, clt_temporaries *temporaries) {
    const clt_dtype dtype = clt_compute_dtype(values->dtype);
    const clt_value factor = clt_value_of(alpha, dtype);
    const clt_value one = clt_value_of(clt_int(1), dtype);
    if (memcmp(&factor, &one, clt_item_size(dtype)) == 0)
        return CLT_OK;
    const clt_view terms = *values;
    CLT_TRY(clt_add_temporary(values, temporaries, terms.dtype, clt_view_context(&terms)));
    clt_program program;
    clt_program_init(&program);
    const int term = clt_program_cast(&program, clt_program_load(&program, 1, terms.dtype), dtype);
    const int product =
        clt_program_op(&program, dtype == CLT_BOOL ? CLT_STEP_BIT_AND : CLT_STEP_MUL,
                       (int[]){term, clt_program_scalar(&program, factor, dtype), 0});
    clt_program_store(&program, clt_program_cast(&program, product, terms.dtype), 0);
    return clt_run_program(&program, (const clt_view *[]){values, &terms}, 2);
}

static clt_status scatter(const clt_op_call *call, const clt_view *out,
                          clt_temporaries *temporaries) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_arg *source = &call->args[SOURCE_PARAM];
    clt_scattering work = *CLT_NOTES(const clt_scattering, call);
    work.result = clt_with_a_dim(out);
    if (clt_view_is_empty(&work.index))
        return clt_start_from_input(out, input);
    const clt_indexed_dim dim = {work.index, work.result.sizes[work.dim], .name = "index"};
    /* A new result is dropped if an index is bad, so for that the kernel's own check is enough. */
    work.is_checked = call->returns_view || call->outs[0] || clt_view_is_empty(out);
    if (work.is_checked)
        CLT_TRY(clt_check_positions(&dim));
    if (clt_view_is_empty(out))
        return CLT_OK;
    if (source->kind == CLT_ARG_SCALAR)
        CLT_TRY(clt_spread_value(&work.values, temporaries, source->scalar, out));
    if (call->row->logic == &clt_index_add_logic)
        CLT_TRY(scale(&work.values, clt_arg_of(call, ALPHA_PARAM)->scalar, temporaries));
    const clt_status status = clt_copy_and_scatter(out, input, &work, temporaries);
    return status == CLT_BAD_INDEX ? clt_report_bad_position(&dim) : status;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    clt_temporaries temporaries = {0};
    return clt_release_temporaries(&temporaries, scatter(call, outputs[0], &temporaries));
}

#define WRITING_LOGIC(own_infer)                                          \
    {                                                                     \
        .infer = own_infer, .lower = lower, .needs = CLT_WRITES_ANYTHING, \
        .lowers_empty_results = true                                      \
    }

const clt_op_logic clt_scatter_logic = WRITING_LOGIC(infer_scatter);
const clt_op_logic clt_scatter_add_logic = WRITING_LOGIC(infer_scatter_add);
const clt_op_logic clt_index_add_logic = WRITING_LOGIC(infer_index_add);
