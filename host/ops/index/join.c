/* cat and stack, which copy their inputs into parts of the result. */
#include "ops/index/index.h"
#include "ops/index/join_kernel.h"
#include "ops/rules.h"
#include "ops/target.h"
#include "program/run.h"

typedef struct {
    const clt_arg *items;
    size_t count;
    bool stacks;
    int dim;
} joining;

/* As in PyTorch, cat passes over an empty 1-D tensor, whatever the others' shape. */
static bool is_passed_over(const joining *call, size_t number) {
    const clt_view *view = &call->items[number].tensor->view;
    return !call->stacks && view->rank == 1 && view->sizes[0] == 0;
}

static clt_view piece_at(const joining *call, size_t number) {
    clt_view piece = call->items[number].tensor->view;
    if (call->stacks)
        clt_view_add_dim(&piece, call->dim);
    return piece;
}

static clt_status check_items(clt_dtype *dtype, const joining *call) {
    if (call->count == 0)
        return clt_fail(CLT_BAD_ARGUMENT, "the list of tensors is empty");
    *dtype = CLT_NO_DTYPE;
    for (size_t i = 0; i < call->count; i++) {
        if (call->items[i].kind != CLT_ARG_TENSOR)
            return clt_fail(CLT_BAD_DTYPE, "item %zu of tensors is not a tensor", i);
        const clt_view *view = &call->items[i].tensor->view;
        CLT_TRY(clt_check_context(view, "a tensor", clt_context_of(call->items[0].tensor)));
        if (i > 0 && view->dtype != *dtype) {
            CLT_TRY(clt_check_arithmetic(view->dtype, "one of several dtypes"));
            CLT_TRY(clt_check_arithmetic(*dtype, "one of several dtypes"));
        }
        *dtype = clt_promote(*dtype, view->dtype);
    }
    return CLT_OK;
}

static clt_status find_layout(clt_view *layout, joining *call, int64_t dim) {
    clt_dtype dtype = CLT_NO_DTYPE;
    CLT_TRY(check_items(&dtype, call));
    size_t first = 0;
    while (first + 1 < call->count && is_passed_over(call, first))
        first++;
    const clt_view *given = &call->items[first].tensor->view;
    CLT_TRY(call->stacks ? clt_wrap_new_dim(&call->dim, dim, given)
                         : clt_wrap_dim(&call->dim, is_passed_over(call, first) ? 0 : dim, given));
    const clt_view model = *layout = piece_at(call, first);
    layout->dtype = dtype;
    for (size_t i = first + 1; i < call->count; i++) {
        const clt_view *view = &call->items[i].tensor->view;
        if (is_passed_over(call, i))
            continue;
        clt_view rest = *view;
        rest.sizes[call->dim] = call->stacks ? view->sizes[call->dim] : given->sizes[call->dim];
        if (!clt_same_shape(&rest, given))
            return clt_fail(CLT_BAD_SHAPE,
                            "tensor %zu has shape %s, which does not fit tensor %zu's %s", i,
                            clt_view_shape(view).text, first, clt_view_shape(given).text);
        if (__builtin_add_overflow(layout->sizes[call->dim],
                                   call->stacks ? 1 : view->sizes[call->dim],
                                   &layout->sizes[call->dim]))
            return clt_fail(CLT_BAD_SHAPE, "the result is too large: its size overflows");
    }
    int order[CLT_MAX_RANK];
    CLT_TRY(clt_check_sizes(layout));
    clt_memory_order(order, &model, (const clt_view *[]){&model}, 1);
    clt_view_pack(layout, call->stacks ? NULL : order);
    return CLT_OK;
}

static clt_status infer(clt_op_call *call) {
    const clt_arg *tensors = &call->args[0];
    joining *notes = CLT_NOTES(joining, call);
    *notes = (joining){tensors->list.items, tensors->list.count, call->row->which == CLT_OP_stack};
    return find_layout(&call->results[0], notes, clt_arg_of(call, 1)->integer);
}

/* Copies the pieces that are waiting, in one launch if it can, and empties the batch. */
static clt_status flush(clt_join_batch *batch) {
    clt_join_geometry join;
    if (batch->count > 1 && clt_describe_join(&join, batch)) {
        CLT_TRY(clt_launch_join(&join, batch));
    } else {
        int64_t start = 0;
        for (const clt_view *piece = batch->pieces; piece < batch->pieces + batch->count; piece++) {
            clt_view place = batch->result;
            clt_view_narrow(&place, batch->dim, start, piece->sizes[batch->dim]);
            CLT_TRY(clt_copy_view(&place, piece));
            start += piece->sizes[batch->dim];
        }
    }
    batch->count = 0;
    return CLT_OK;
}

/* `place` is the piece's part of the result, and follows that of the batch's last piece. */
static clt_status add_to_batch(clt_join_batch *batch, const clt_view *place,
                               const clt_view *piece) {
    if (batch->count == 0)
        batch->result = *place;
    else
        batch->result.sizes[batch->dim] += place->sizes[batch->dim];
    batch->pieces[batch->count++] = *piece;
    return batch->count == CLT_MOST_PIECES ? flush(batch) : CLT_OK;
}

/* A GPU pays dearly for a launch, and so takes the pieces in batches. A CPU copies each alone. */
static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const joining *notes = CLT_NOTES(const joining, call);
    clt_view place = *outputs[0];
    const bool batches = clt_is_tuned_for(call->context, clt_bits_dtype(place.dtype), CLT_ON_GPU);
    clt_join_batch batch; /* clearing all of it would slow a small call down */
    batch.dim = notes->dim;
    batch.count = 0;
    place.sizes[notes->dim] = 0;
    for (size_t i = 0; i < notes->count; i++) {
        if (clt_view_is_empty(&notes->items[i].tensor->view))
            continue;
        const clt_view piece = piece_at(notes, i);
        clt_view_narrow(&place, notes->dim, place.sizes[notes->dim], piece.sizes[notes->dim]);
        if (batches && piece.dtype == place.dtype) {
            CLT_TRY(add_to_batch(&batch, &place, &piece));
            continue;
        }
        CLT_TRY(flush(&batch));
        const int64_t others = clt_view_count(outputs[0]) - clt_view_count(&place);
        CLT_TRY(clt_copy_part(&place, &piece, clt_work(others, 2L * clt_item_size(place.dtype))));
    }
    return flush(&batch);
}

const clt_op_logic clt_join_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_STRIDED, .takes_other_dtypes = true};
