/* index, masked_select, embedding and take_along_dim. Each finds its picks, and gathers them. */
#include "ops/index/advanced/ops.h"
#include "ops/index/advanced/picks.h"
#include "ops/index/gather_kernel.h"
#include "ops/target.h"

#include <inttypes.h>

/* CLT_BAD_INDEX comes with no message. */
static clt_status gather_along(clt_view out, const clt_picks *picks, const clt_indexed_dim *dim) {
    clt_view input = picks->rest;
    clt_view index = dim->positions;
    if (picks->rank == 0) {
        clt_view_add_dim(&out, picks->first);
        clt_view_add_dim(&input, picks->first);
        clt_view_add_dim(&index, picks->first);
    }
    input.sizes[picks->first] = dim->size;
    input.strides[picks->first] = dim->stride;
    return clt_launch_gather(&out, &input, picks->first, &index);
}

static clt_status gather_picks(const clt_op_call *call, const clt_view *out, const clt_picks *picks,
                               clt_temporaries *temporaries) {
    const clt_indexed_dim *only = picks->count == 1 ? picks->dims : NULL;
    /* Most positions can be followed as they are. A new result is dropped if they are bad, so they
     * need no pass of their own, unless the kernel finds one that is negative or out of range. */
    if (only && only->positions.dtype == CLT_INT64 && only->size > 0 && !call->outs[0]) {
        const clt_status status = gather_along(*out, picks, only);
        if (status != CLT_BAD_INDEX)
            return status;
    }
    clt_indexed_dim joined;
    CLT_TRY(clt_join_indexed_dims(&joined, temporaries, picks->dims, picks->count));
    return gather_along(*out, picks, &joined);
}

/* Notes for the ops whose masks must be read before their result can be described. */
typedef struct {
    const clt_picks *picks;
    clt_temporaries *temporaries;
} found_picks;

static clt_status lower_found(const clt_op_call *call, const clt_view *const *outputs) {
    const found_picks *notes = CLT_NOTES(const found_picks, call);
    return gather_picks(call, outputs[0], notes->picks, notes->temporaries);
}

static void lay_out_picks(clt_view *result, const clt_picks *picks) {
    const clt_view *operands[1 + CLT_MAX_RANK] = {&picks->rest};
    for (int i = 0; i < picks->count; i++)
        operands[1 + i] = &picks->dims[i].positions;
    *result = picks->rest;
    clt_view_pack_like(result, operands, 1 + picks->count);
}

static clt_status read_by_list(clt_op_call *call, const clt_view *input, const clt_arg *indices) {
    CLT_TRY(clt_check_index_list(input, indices));
    clt_picks picks;
    clt_temporaries temporaries = {0};
    clt_status status = clt_find_picks(&picks, &temporaries, input, indices);
    if (status == CLT_OK) {
        lay_out_picks(&call->results[0], &picks);
        *CLT_NOTES(found_picks, call) = (found_picks){&picks, &temporaries};
        status = clt_lower_call(call);
    }
    return clt_release_temporaries(&temporaries, status);
}

static clt_status run_index(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    return read_by_list(call, clt_view_arg(call, 0), &call->args[1]);
}

const clt_op_logic clt_index_logic = {.run = run_index, .run_launches = true, .lower = lower_found};

static clt_status run_masked_select(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    const clt_view *input = clt_view_arg(call, 0);
    const clt_view *mask = clt_view_arg(call, 1);
    if (mask->dtype != CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "mask is %s, and must be bool", clt_dtype_name(mask->dtype));
    clt_view shape = *input;
    CLT_TRY(clt_broadcast(&shape, (const clt_view *[]){input, mask}, 2));
    CLT_TRY(clt_check_sizes(&shape));
    const clt_view whole_input = clt_expanded_to(input, &shape);
    const clt_tensor whole_mask = {clt_expanded_to(mask, &shape)};
    const clt_arg item = clt_tensor_arg(&whole_mask);
    return read_by_list(call, &whole_input, &(clt_arg){CLT_ARG_LIST, .list = {1, &item}});
}

const clt_op_logic clt_masked_select_logic = {
    .run = run_masked_select, .run_launches = true, .lower = lower_found};

enum { POSITIONS_PARAM, WEIGHT_PARAM, PADDING_PARAM, MAX_NORM_PARAM };

static clt_status find_rows(clt_picks *picks, const clt_op_call *call) {
    const clt_arg indices = {CLT_ARG_LIST, .list = {1, &call->args[POSITIONS_PARAM]}};
    CLT_TRY(clt_find_picks(picks, NULL, clt_view_arg(call, WEIGHT_PARAM), &indices));
    picks->dims[0].name = "the input";
    picks->dims[0].takes_negative = false;
    return CLT_OK;
}

/* Apart from max_norm, the optional parameters only affect gradients. */
static clt_status infer_embedding(clt_op_call *call) {
    const clt_view *weight = clt_view_arg(call, WEIGHT_PARAM);
    const clt_arg *padding = &call->args[PADDING_PARAM];
    CLT_TRY(clt_check_index_dtype(clt_view_arg(call, POSITIONS_PARAM), "the input"));
    CLT_TRY(clt_check_context(weight, "weight", call->context));
    if (weight->rank != 2)
        return clt_fail(CLT_BAD_SHAPE, "weight has shape %s, and must have two dims",
                        clt_view_shape(weight).text);
    if (padding->kind != CLT_ARG_ABSENT && padding->integer != 0 &&
        (padding->integer < -weight->sizes[0] || padding->integer >= weight->sizes[0]))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "padding_idx is %" PRId64 ", which is no row of weight %s",
                        padding->integer, clt_view_shape(weight).text);
    if (call->args[MAX_NORM_PARAM].kind != CLT_ARG_ABSENT)
        return clt_fail(CLT_UNSUPPORTED,
                        "max_norm, which rewrites weight, is not supported; scale its rows first");
    clt_picks picks;
    CLT_TRY(find_rows(&picks, call));
    return clt_view_init(&call->results[0], weight->dtype, picks.rest.rank, picks.rest.sizes);
}

static clt_status lower_embedding(const clt_op_call *call, const clt_view *const *outputs) {
    clt_picks picks;
    clt_temporaries temporaries = {0};
    CLT_TRY(find_rows(&picks, call));
    return clt_release_temporaries(&temporaries,
                                   gather_picks(call, outputs[0], &picks, &temporaries));
}

const clt_op_logic clt_embedding_logic = {.infer = infer_embedding, .lower = lower_embedding};

enum { INPUT_PARAM, INDICES_PARAM, DIM_PARAM };

static clt_status infer_take_along(clt_op_call *call) {
    clt_view input = *clt_view_arg(call, INPUT_PARAM);
    const clt_view *indices = clt_view_arg(call, INDICES_PARAM);
    int *dim = CLT_NOTES(int, call);
    *dim = 0;
    CLT_TRY(clt_check_index_dtype(indices, "indices"));
    CLT_TRY(clt_check_context(indices, "indices", call->context));
    if (call->args[DIM_PARAM].kind == CLT_ARG_ABSENT)
        return clt_view_init(&call->results[0], input.dtype, 1,
                             (int64_t[]){clt_view_count(indices)});
    if (indices->rank != input.rank)
        return clt_fail(CLT_BAD_SHAPE, "indices %s must have as many dims as the input %s",
                        clt_view_shape(indices).text, clt_view_shape(&input).text);
    CLT_TRY(clt_wrap_dim(dim, call->args[DIM_PARAM].integer, &input));
    input.sizes[*dim] = indices->sizes[*dim];
    clt_view shape;
    CLT_TRY(clt_broadcast(&shape, (const clt_view *[]){&input, indices}, 2));
    return clt_view_init(&call->results[0], input.dtype, shape.rank, shape.sizes);
}

static clt_status take_along(const clt_op_call *call, const clt_view *out,
                             clt_temporaries *temporaries) {
    const int dim = *CLT_NOTES(const int, call);
    clt_view input = *clt_view_arg(call, INPUT_PARAM);
    clt_view indices = *clt_view_arg(call, INDICES_PARAM);
    if (call->args[DIM_PARAM].kind == CLT_ARG_ABSENT) {
        CLT_TRY(clt_flatten_view(&input, clt_next_temporary(temporaries)));
        CLT_TRY(clt_flatten_view(&indices, clt_next_temporary(temporaries)));
    }
    clt_picks picks = {clt_expanded_to(&input, out), .first = dim, .rank = 1, .count = 1};
    picks.dims[0] = (clt_indexed_dim){indices, input.sizes[dim], input.strides[dim], "indices",
                                      .takes_negative = true};
    return gather_picks(call, out, &picks, temporaries);
}

static clt_status lower_take_along(const clt_op_call *call, const clt_view *const *outputs) {
    clt_temporaries temporaries = {0};
    return clt_release_temporaries(&temporaries, take_along(call, outputs[0], &temporaries));
}

const clt_op_logic clt_take_along_logic = {.infer = infer_take_along, .lower = lower_take_along};
