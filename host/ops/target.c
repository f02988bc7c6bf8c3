#include "ops/target.h"

#include "ops/overlap.h"

#include <inttypes.h>

clt_status clt_check_context(const clt_view *view, const char *name, const clt_context *context) {
    const clt_context *own = clt_view_context(view);
    if (own != context)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "%s belongs to another context (on %s) than the input (on %s)", name,
                        own->device.id, context->device.id);
    return CLT_OK;
}

static clt_status resize(clt_tensor **resized, const clt_tensor *out, const char *name,
                         const clt_view *result) {
    const clt_view *old = &out->view;
    const clt_resize_mode mode = out->resize_mode;
    const bool keeps_storage = mode != CLT_RESIZE_IF_EMPTY;
    if (mode == CLT_RESIZE_STATIC ||
        (keeps_storage ? old->rank != result->rank : clt_view_count(old) > 0))
        return clt_fail(CLT_BAD_SHAPE, "%s has shape %s, but the result has shape %s%s", name,
                        clt_view_shape(old).text, clt_view_shape(result).text,
                        mode == CLT_RESIZE_STATIC || !keeps_storage ? ""
                                                                    : "; a resize keeps the rank");
    if (old->storage->is_wrapped)
        return clt_fail(
            CLT_BAD_SHAPE,
            "%s has shape %s, but the result has shape %s, and wrapped memory cannot be "
            "resized",
            name, clt_view_shape(old).text, clt_view_shape(result).text);
    clt_view view;
    CLT_TRY(clt_view_init(&view, old->dtype, result->rank, result->sizes));
    if (keeps_storage && clt_view_bytes(&view) <= old->storage->bytes) {
        view.storage = old->storage;
        return clt_tensor_share(resized, &view);
    }
    if (mode == CLT_RESIZE_BOUNDED)
        return clt_fail(CLT_BAD_SHAPE,
                        "%s is bounded to %zu elements, but the result %s has %" PRId64, name,
                        old->storage->bytes / clt_item_size(old->dtype),
                        clt_view_shape(result).text, clt_view_count(result));
    return clt_tensor_allocate(resized, clt_view_context(old), &view);
}

static clt_status allocate(clt_tensor **tensor, const clt_view *result,
                           const clt_view *const *inputs, int input_count) {
    clt_view layout;
    int order[CLT_MAX_RANK];
    CLT_TRY(clt_view_init(&layout, result->dtype, result->rank, result->sizes));
    clt_memory_order(order, &layout, inputs, input_count);
    clt_view_pack(&layout, order);
    return clt_tensor_allocate(tensor, clt_view_context(inputs[0]), &layout);
}

clt_status clt_open_target(clt_target *target, clt_tensor **slot, const char *name,
                           const clt_view *result, const clt_view *const *inputs, int input_count) {
    const clt_tensor *out = *slot;
    *target = (clt_target){.slot = slot};
    if (!out) {
        CLT_TRY(allocate(&target->replacement, result, inputs, input_count));
    } else {
        CLT_TRY(clt_check_context(&out->view, name, clt_view_context(inputs[0])));
        CLT_TRY(clt_check_writable(&out->view, name));
        if (!clt_same_shape(&out->view, result))
            CLT_TRY(resize(&target->replacement, out, name, result));
    }
    target->view = target->replacement ? &target->replacement->view : &(*slot)->view;
    return CLT_OK;
}

clt_status clt_close_target(const clt_target *target, clt_status status) {
    clt_tensor *replacement = target->replacement;
    clt_tensor *out = *target->slot;
    if (!replacement)
        return status;
    if (!out || status != CLT_OK)
        return clt_deliver(target->slot, replacement, status);
    /* The caller keeps its handle, so the two trade contents. */
    const clt_tensor old = *out;
    *out = (clt_tensor){
        .view = replacement->view, .resize_mode = old.resize_mode, .owns_layout = true};
    *replacement = old;
    clt_release(replacement);
    return CLT_OK;
}
