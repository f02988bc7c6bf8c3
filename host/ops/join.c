/* cat, stack and pad, which copy their inputs into parts of the result. */
#include "ops/movement.h"
#include "ops/overlap.h"
#include "ops/rules.h"
#include "ops/run.h"
#include "ops/views.h"
#include "plan/task.h"

#include <inttypes.h>

/* Where to put the parts together: the out, or a temporary if writing it could change an input. */
typedef struct {
    clt_target target;
    clt_tensor *temporary;
    const clt_view *view;
} canvas;

static clt_status open_canvas(canvas *opened, clt_tensor **slot, const clt_view *layout,
                              const clt_arg *inputs, size_t count) {
    const clt_view *first = &inputs[0].tensor->view;
    clt_view shape = *layout;
    shape.storage = first->storage;
    CLT_TRY(clt_check_can_hold(*slot, layout->dtype));
    CLT_TRY(clt_open_target(&opened->target, slot, "out", layout, (const clt_view *[]){&shape}, 1));
    opened->view = opened->target.view;
    opened->temporary = NULL;
    bool direct = opened->view->dtype == layout->dtype;
    for (size_t i = 0; i < count; i++)
        direct &= clt_overlap_of(opened->view, &inputs[i].tensor->view) == CLT_APART;
    const clt_status status = direct ? CLT_OK
                                     : clt_tensor_like(&opened->temporary, clt_view_context(first),
                                                       layout->dtype, opened->view);
    opened->view = opened->temporary ? &opened->temporary->view : opened->view;
    return status == CLT_OK ? CLT_OK : clt_close_target(&opened->target, status);
}

static clt_status close_canvas(const canvas *opened, clt_status status) {
    if (opened->temporary && status == CLT_OK)
        status = clt_copy_view(opened->target.view, opened->view);
    clt_release(opened->temporary);
    return clt_close_target(&opened->target, status);
}

/* Dense, in the order of the model's dims in memory. */
static clt_status pack_like(clt_view *layout, const clt_view *model) {
    int order[CLT_MAX_RANK];
    CLT_TRY(clt_check_sizes(layout));
    clt_memory_order(order, model, &model, 1);
    clt_view_pack(layout, order);
    return CLT_OK;
}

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
    if (!call->stacks)
        return pack_like(layout, &model);
    CLT_TRY(clt_check_sizes(layout));
    clt_view_pack(layout, NULL);
    return CLT_OK;
}

clt_status clt_call_join(clt_tensor_list *results, const clt_arg *args, int which) {
    joining call = {args[0].list.items, args[0].list.count, which == CLT_OP_stack, 0};
    clt_view layout;
    canvas result;
    CLT_TRY(find_layout(&layout, &call, clt_integer_or(&args[1], 0)));
    CLT_TRY(open_canvas(&result, results->items, &layout, call.items, call.count));
    clt_view place = *result.view;
    place.sizes[call.dim] = 0;
    clt_status status = CLT_OK;
    for (size_t i = 0; i < call.count && status == CLT_OK; i++) {
        if (is_passed_over(&call, i))
            continue;
        const clt_view piece = piece_at(&call, i);
        clt_view_narrow(&place, call.dim, place.sizes[call.dim], piece.sizes[call.dim]);
        const int64_t others = clt_view_count(result.view) - clt_view_count(&place);
        status = clt_copy_part(&place, &piece, clt_work(others, 2L * clt_item_size(place.dtype)));
    }
    return close_canvas(&result, status);
}

/* Cuts the input by the negative amounts, and grows the layout by the positive ones. */
static clt_status find_padded(clt_view *layout, clt_view *kept, size_t count, const int64_t *pad) {
    if (count % 2 != 0 || count / 2 > (size_t)kept->rank)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "pad has %zu entries, and must have two for each of up to %d dims", count,
                        kept->rank);
    for (size_t i = 0; i < count; i++) {
        const int dim = kept->rank - 1 - (int)(i / 2);
        if (pad[i] < -kept->sizes[dim] ||
            __builtin_add_overflow(layout->sizes[dim], pad[i], &layout->sizes[dim]))
            return clt_fail(CLT_BAD_SHAPE, "pad has %" PRId64 ", which is too much for dim %d",
                            pad[i], dim);
        if (pad[i] < 0)
            clt_view_narrow(kept, dim, i % 2 ? 0 : -pad[i], kept->sizes[dim] + pad[i]);
    }
    return CLT_OK;
}

static clt_status fill_padded(clt_view inside, const clt_view *kept, size_t count,
                              const int64_t *pad, clt_scalar value) {
    /* From the outermost dim in, so that the longest borders are whole runs. */
    for (size_t i = count; i-- > 0;) {
        const int dim = inside.rank - 1 - (int)(i / 2);
        const int64_t width = clt_larger(pad[i], 0);
        clt_view border = inside;
        clt_view_narrow(&border, dim, i % 2 ? inside.sizes[dim] - width : 0, width);
        CLT_TRY(clt_fill_view(&border, value));
        clt_view_narrow(&inside, dim, i % 2 ? 0 : width, inside.sizes[dim] - width);
    }
    return clt_copy_view(&inside, kept);
}

clt_status clt_call_pad(clt_tensor_list *results, const clt_arg *args, CLT_UNUSED int which) {
    const clt_view *input = &args[0].tensor->view;
    const clt_scalar value = args[3].kind ? args[3].scalar : clt_int(0);
    clt_view layout = *input;
    clt_view kept = *input;
    canvas result;
    CLT_TRY(find_padded(&layout, &kept, args[1].ints.count, args[1].ints.values));
    /* Unlike fill, PyTorch's pad wraps no negative number into an unsigned dtype. */
    CLT_TRY(clt_check_fits(value.kind == CLT_SCALAR_INT && value.i < 0 ? clt_float((double)value.i)
                                                                       : value,
                           input->dtype, "value"));
    CLT_TRY(pack_like(&layout, input));
    CLT_TRY(open_canvas(&result, results->items, &layout, args, 1));
    return close_canvas(
        &result, fill_padded(*result.view, &kept, args[1].ints.count, args[1].ints.values, value));
}
