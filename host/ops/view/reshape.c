/* The ops that give the same elements another shape or layout. They give a view where the strides
 * allow one, and otherwise most of them copy. */
#include "ops/view/views.h"
#include "program/run.h"

#include <string.h>

static clt_status infer_shape(clt_view *shape, const clt_view *old, int rank,
                              const int64_t *sizes) {
    CLT_TRY(clt_check_rank(rank, sizes, "sizes"));
    int64_t known[CLT_MAX_RANK];
    int unknown = -1;
    for (int dim = 0; dim < rank; dim++) {
        if (sizes[dim] == -1 && unknown >= 0)
            return clt_fail(CLT_BAD_SHAPE, "shape %s has more than one -1",
                            clt_shape_text(rank, sizes).text);
        unknown = sizes[dim] == -1 ? dim : unknown;
        known[dim] = sizes[dim] == -1 ? 1 : sizes[dim];
    }
    CLT_TRY(clt_view_init(shape, old->dtype, rank, known));
    const int64_t known_count = clt_view_count(shape);
    if (unknown >= 0 && known_count > 0)
        shape->sizes[unknown] = clt_view_count(old) / known_count;
    if (clt_view_count(shape) != clt_view_count(old) || (unknown >= 0 && known_count == 0))
        return clt_fail(CLT_BAD_SHAPE, "cannot reshape %s to %s", clt_view_shape(old).text,
                        clt_shape_text(rank, sizes).text);
    clt_view_pack(shape, NULL);
    return CLT_OK;
}

/* Walks both shapes from the inside out. A run of old dims that is evenly spaced in memory can be
 * cut into new dims in any way, but no new dim can straddle two runs. */
static bool find_strides(clt_view *view, const clt_view *old) {
    int next = old->rank - 1;
    int64_t left = 1; /* positions of the current run that no new dim has taken */
    int64_t stride = 1;
    for (int dim = view->rank - 1; dim >= 0; dim--) {
        const int64_t size = view->sizes[dim];
        for (; left % size != 0; next--) {
            if (old->sizes[next] == 1)
                continue;
            if (left == 1)
                stride = old->strides[next];
            else if (old->strides[next] != stride * left)
                return false;
            left *= old->sizes[next];
        }
        view->strides[dim] = stride;
        stride *= size;
        left /= size;
    }
    return true;
}

static clt_status give_view(clt_op_call *call) {
    call->returns_view = true;
    call->has_work = false;
    return CLT_OK;
}

static clt_status infer_reshaped(clt_op_call *call, int rank, const int64_t *sizes) {
    const clt_view *input = clt_view_arg(call, 0);
    clt_view *result = &call->results[0];
    CLT_TRY(infer_shape(result, input, rank, sizes));
    const bool is_empty = clt_view_is_empty(input);
    if (!is_empty && !find_strides(result, input)) {
        clt_view_pack(result, NULL);
        return CLT_OK;
    }
    result->storage = input->storage;
    result->offset = is_empty ? 0 : input->offset;
    return give_view(call);
}

static clt_status infer_reshape(clt_op_call *call) {
    const clt_arg *shape = &call->args[1];
    return infer_reshaped(call, clt_rank_of_list(shape), shape->ints.values);
}

static clt_status infer_view(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    if (call->args[1].kind == CLT_ARG_DTYPE) {
        call->results[0] = *input;
        CLT_TRY(clt_reinterpret(&call->results[0], call->args[1].dtype));
        return give_view(call);
    }
    CLT_TRY(infer_reshape(call));
    if (!call->returns_view)
        return clt_fail(
            CLT_BAD_SHAPE, "shape %s with strides %s cannot become %s without a copy; use reshape",
            clt_view_shape(input).text, clt_shape_text(input->rank, input->strides).text,
            clt_view_shape(&call->results[0]).text);
    return CLT_OK;
}

static clt_status infer_unflatten(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    const clt_arg *given = &call->args[2];
    int dim = 0;
    CLT_TRY(clt_wrap_dim(&dim, call->args[1].integer, input));
    if (given->ints.count == 0)
        return clt_fail(CLT_BAD_ARGUMENT, "sizes is empty");
    const clt_view line = {.dtype = input->dtype, .rank = 1, .sizes = {input->sizes[dim]}};
    clt_view cut;
    CLT_TRY(infer_shape(&cut, &line, clt_rank_of_list(given), given->ints.values));
    int64_t sizes[2 * CLT_MAX_RANK];
    const int after = input->rank - dim - 1;
    memcpy(sizes, input->sizes, dim * sizeof *sizes);
    memcpy(sizes + dim, cut.sizes, cut.rank * sizeof *sizes);
    memcpy(sizes + dim + cut.rank, input->sizes + dim + 1, after * sizeof *sizes);
    return infer_reshaped(call, dim + cut.rank + after, sizes);
}

static clt_status infer_flatten(clt_op_call *call) {
    clt_view flat = *clt_view_arg(call, 0);
    int first = 0;
    int last = 0;
    CLT_TRY(clt_wrap_any_dim(&first, clt_arg_of(call, 1)->integer, &flat));
    CLT_TRY(clt_wrap_any_dim(&last, clt_arg_of(call, 2)->integer, &flat));
    if (first > last)
        return clt_fail(CLT_BAD_ARGUMENT, "start_dim %d comes after end_dim %d", first, last);
    if (flat.rank == 0)
        clt_view_add_dim(&flat, 0);
    if (first == last) {
        call->results[0] = flat;
        return give_view(call);
    }
    for (; last > first; last--) {
        flat.sizes[first] *= flat.sizes[last];
        clt_view_remove_dims(&flat, 1U << last);
    }
    return infer_reshaped(call, flat.rank, flat.sizes);
}

static clt_status infer_channels_last(clt_op_call *call, const char *format) {
    const clt_view *input = clt_view_arg(call, 0);
    const int rank = strcmp(format, "channels_last") == 0 ? 4 : 5;
    if (input->rank != rank)
        return clt_fail(CLT_BAD_SHAPE, "the input is %s, but %s needs %d dims",
                        clt_view_shape(input).text, format, rank);
    clt_view packed = *input;
    clt_view_pack(&packed, rank == 4 ? (int[]){1, 3, 2, 0} : (int[]){1, 4, 3, 2, 0});
    const bool is_packed = clt_same_strides(&packed, input);
    call->results[0] = is_packed ? *input : packed;
    return is_packed ? give_view(call) : CLT_OK;
}

static clt_status infer_contiguous(clt_op_call *call) {
    const clt_arg *format = &call->args[1];
    if (format->kind == CLT_ARG_TEXT && strcmp(format->text, "contiguous_format") != 0)
        return infer_channels_last(call, format->text);
    clt_view *result = &call->results[0];
    *result = *clt_view_arg(call, 0);
    if (clt_view_is_contiguous(result))
        return give_view(call);
    clt_view_pack(result, NULL);
    return CLT_OK;
}

/* The output is new and row-major, so it can be written under the input's shape. */
static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view *input = clt_view_arg(call, 0);
    clt_view copy = *input;
    clt_view_pack(&copy, NULL);
    copy.storage = outputs[0]->storage;
    return clt_copy_view(&copy, input);
}

static clt_status lower_contiguous(const clt_op_call *call, const clt_view *const *outputs) {
    return clt_copy_view(outputs[0], clt_view_arg(call, 0));
}

const clt_op_logic clt_reshape_logic = {.infer = infer_reshape, .lower = lower};
const clt_op_logic clt_view_logic = {.infer = infer_view};
const clt_op_logic clt_unflatten_logic = {.infer = infer_unflatten};
const clt_op_logic clt_flatten_logic = {.infer = infer_flatten, .lower = lower};
const clt_op_logic clt_contiguous_logic = {.infer = infer_contiguous, .lower = lower_contiguous};
