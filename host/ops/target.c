#include "ops/target.h"

#include "core/overlap.h"

#include <inttypes.h>

clt_status clt_check_context(const clt_view *view, const char *name, const clt_context *context) {
    const clt_context *own = clt_view_context(view);
    if (own != context)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "%s belongs to another context (on %s) than the input (on %s)", name,
                        own->device.id, context->device.id);
    return CLT_OK;
}

static clt_status check_resizable(const clt_tensor *out, const char *name, const clt_view *result) {
    const clt_view *old = &out->view;
    const bool must_be_empty = out->resize_mode == CLT_RESIZE_IF_EMPTY;
    const char *reason = NULL; /* which ends the message */
    if (out->resize_mode == CLT_RESIZE_STATIC || (must_be_empty && clt_view_count(old) > 0))
        reason = "";
    else if (must_be_empty && old->storage->is_wrapped)
        reason = ", and wrapped memory cannot be resized beyond its end";
    else if (!must_be_empty && old->rank != result->rank)
        reason = "; a resize keeps the rank";
    else
        return CLT_OK;
    return clt_fail(CLT_BAD_SHAPE, "%s has shape %s, but the result has shape %s%s", name,
                    clt_view_shape(old).text, clt_view_shape(result).text, reason);
}

static clt_status resize(clt_tensor **resized, const clt_tensor *out, const char *name,
                         const clt_view *result) {
    const clt_view *old = &out->view;
    clt_view view;
    CLT_TRY(check_resizable(out, name, result));
    CLT_TRY(clt_view_init(&view, old->dtype, result->rank, result->sizes));
    if (out->resize_mode == CLT_RESIZE_IF_EMPTY)
        return clt_tensor_allocate(resized, clt_view_context(old), &view);
    const size_t room = old->storage->bytes - clt_view_byte_offset(old);
    if (clt_view_bytes(&view) <= room) {
        view.storage = old->storage;
        view.offset = old->offset;
        return clt_tensor_share(resized, &view);
    }
    if (out->resize_mode == CLT_RESIZE_BOUNDED)
        return clt_fail(
            CLT_BAD_SHAPE, "%s is bounded to %zu elements, but the result %s has %" PRId64, name,
            room / clt_item_size(old->dtype), clt_view_shape(result).text, clt_view_count(result));
    return clt_tensor_allocate(resized, clt_view_context(old), &view);
}

clt_status clt_open_target(clt_target *target, clt_tensor **slot, const char *name,
                           const clt_view *result, clt_context *context) {
    const clt_tensor *out = *slot;
    *target = (clt_target){.slot = slot};
    if (!out) {
        CLT_TRY(clt_check_sizes(result));
        CLT_TRY(clt_tensor_allocate(&target->replacement, context, result));
    } else {
        CLT_TRY(clt_check_context(&out->view, name, context));
        CLT_TRY(clt_check_writable(&out->view, name));
        if (!clt_same_shape(&out->view, result))
            CLT_TRY(resize(&target->replacement, out, name, result));
    }
    target->view = target->replacement ? &target->replacement->view : &(*slot)->view;
    return CLT_OK;
}

/* The caller keeps its handle to a resized out, so the out takes over the replacement's view. The
 * replacement takes the old view and sub-buffer, which are released with it. */
static void move_into(clt_tensor *out, clt_tensor *replacement) {
    const clt_view old = out->view;
    out->view = replacement->view;
    out->owns_layout = true;
    replacement->view = old;
    replacement->sub_buffer = out->sub_buffer;
    out->sub_buffer = NULL;
    clt_release(replacement);
}

clt_status clt_close_targets(const clt_target *targets, int count, clt_status status) {
    for (const clt_target *target = targets; target < targets + count; target++) {
        if (target->replacement && *target->slot && status == CLT_OK)
            move_into(*target->slot, target->replacement);
        else if (target->replacement)
            (void)clt_deliver(target->slot, target->replacement, status);
    }
    return status;
}
