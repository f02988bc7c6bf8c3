/* index_put, which scatters values to what a list of indices picks. */
#include "ops/index/advanced/ops.h"
#include "ops/index/advanced/picks.h"
#include "ops/index/advanced/scattering.h"
#include "ops/rules.h"
#include "ops/target.h"

enum { INPUT_PARAM, INDICES_PARAM, VALUES_PARAM, ACCUMULATE_PARAM };

static clt_status check_values(const clt_view *values, const clt_picks *picks) {
    if (clt_check_broadcasts_to(values, &picks->rest) != CLT_OK)
        return clt_fail(CLT_BAD_SHAPE,
                        "cannot broadcast values %s to the selection, which holds %s elements",
                        clt_view_shape(values).text, clt_view_shape(&picks->rest).text);
    return CLT_OK;
}

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_view *values = clt_view_arg(call, VALUES_PARAM);
    const clt_arg *indices = &call->args[INDICES_PARAM];
    CLT_TRY(clt_check_index_list(input, indices));
    CLT_TRY(clt_check_values_for(input, values, "values"));
    if (clt_arg_of(call, ACCUMULATE_PARAM)->flag)
        CLT_TRY(clt_check_arithmetic(input->dtype, "the input"));
    if (!clt_has_mask(indices)) {
        clt_picks picks;
        CLT_TRY(clt_find_picks(&picks, NULL, input, indices));
        CLT_TRY(check_values(values, &picks));
    }
    CLT_TRY(clt_infer_changed_input(call));
    if (!call->returns_view)
        clt_view_pack_like(&call->results[0], &input, 1);
    return CLT_OK;
}

/* If the call only sets one value under one mask, gives that mask with a dim for each of the
 * input's from its own first on. */
static bool find_filled_mask(clt_view *mask, const clt_op_call *call) {
    const clt_arg *indices = &call->args[INDICES_PARAM];
    if (clt_arg_of(call, ACCUMULATE_PARAM)->flag || clt_view_arg(call, VALUES_PARAM)->rank > 0)
        return false;
    size_t first = 0;
    while (indices->list.items[first].kind == CLT_ARG_ABSENT)
        first++;
    *mask = indices->list.items[first].tensor->view;
    while ((int)first + mask->rank < clt_view_arg(call, INPUT_PARAM)->rank)
        clt_view_add_dim(mask, mask->rank);
    return first + 1 == indices->list.count && clt_is_mask(mask);
}

/* This needs neither the mask's coordinates nor a wait for their count. */
static clt_status fill_masked(const clt_view *out, const clt_view *input, const clt_view *mask,
                              const clt_view *value) {
    const clt_dtype bits = clt_bits_dtype(out->dtype);
    clt_program program;
    clt_program_init(&program);
    const int old = clt_program_load(&program, 1, bits);
    const int is_set = clt_program_load(&program, 2, CLT_BOOL);
    const int filling = clt_program_load(&program, 3, bits);
    clt_program_store(&program,
                      clt_program_op(&program, CLT_STEP_CHOICE, (int[]){filling, old, is_set}), 0);
    return clt_run_program(&program, (const clt_view *[]){out, input, mask, value}, 4);
}

/* Gives the values the shape of the picks, with the indices' dims merged into one line. */
static clt_status line_up_values(clt_view *lined, const clt_view *values, const clt_picks *picks,
                                 clt_temporaries *temporaries) {
    *lined = clt_expanded_to(values, &picks->rest);
    if (clt_merge_dims(lined, picks->first, picks->rank))
        return CLT_OK;
    CLT_TRY(clt_make_dense(lined, clt_next_temporary(temporaries), lined->dtype, NULL));
    clt_merge_dims(lined, picks->first, picks->rank);
    return CLT_OK;
}

static clt_status put(const clt_op_call *call, const clt_view *out, clt_temporaries *temporaries) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_view *values = clt_view_arg(call, VALUES_PARAM);
    clt_picks picks;
    CLT_TRY(clt_find_picks(&picks, temporaries, out, &call->args[INDICES_PARAM]));
    CLT_TRY(check_values(values, &picks));
    if (clt_view_is_empty(&picks.rest))
        return clt_start_from_input(out, input);

    clt_indexed_dim joined;
    CLT_TRY(clt_join_indexed_dims(&joined, temporaries, picks.dims, picks.count));
    clt_scattering work = {
        .result = picks.rest,
        .index = joined.positions,
        .dim = picks.first,
        .mode = clt_arg_of(call, ACCUMULATE_PARAM)->flag ? CLT_SCATTER_ADD : CLT_SCATTER_ASSIGN,
        .is_distinct = joined.is_from_mask,
        .is_checked = true,
    };
    CLT_TRY(line_up_values(&work.values, values, &picks, temporaries));
    clt_merge_dims(&work.index, picks.first, picks.rank);
    clt_merge_dims(&work.result, picks.first, picks.rank);
    work.result.sizes[work.dim] = joined.size;
    work.result.strides[work.dim] = joined.stride;
    return clt_copy_and_scatter(out, input, &work, temporaries);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    clt_view mask;
    if (find_filled_mask(&mask, call))
        return fill_masked(outputs[0], clt_view_arg(call, INPUT_PARAM), &mask,
                           clt_view_arg(call, VALUES_PARAM));
    clt_temporaries temporaries = {0};
    return clt_release_temporaries(&temporaries, put(call, outputs[0], &temporaries));
}

const clt_op_logic clt_index_put_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_ANYTHING, .lowers_empty_results = true};
