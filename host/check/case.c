#include "check/case.h"

#include <stdlib.h>

/* A region starts on a multiple of this, so its views keep their alignment. */
enum { MARGIN_BYTES = 64 << 10, REGION_ALIGNMENT = 512 };

const clt_region *clt_region_of(const clt_case *captured, const clt_storage *storage) {
    for (int i = 0; i < captured->region_count; i++) {
        if (captured->regions[i].origin == storage)
            return &captured->regions[i];
    }
    return NULL;
}

clt_status clt_copy_region(clt_tensor **copy, const clt_region *region, int64_t count,
                           clt_dtype dtype, clt_context *host) {
    const clt_view source = {.storage = region->origin, .dtype = dtype, .offset = region->first};
    CLT_TRY(clt_empty(copy, host, dtype, 1, &count));
    return count ? clt_read_bytes(&source, 0, (*copy)->view.storage->memory, clt_nbytes(*copy))
                 : CLT_OK;
}

clt_view clt_view_in(const clt_tensor *copy, const clt_region *region, const clt_view *view) {
    clt_view twin = *view;
    twin.storage = copy->view.storage;
    const int64_t first =
        region->first * clt_item_size(copy->view.dtype) / clt_item_size(view->dtype);
    twin.offset = clt_view_count(view) ? view->offset - first : 0;
    return twin;
}

/* Views of one storage may have several dtypes, and each must be made of whole elements of the
 * region's. */
static clt_dtype narrowest_dtype(const clt_tensor *const *tensors, int count) {
    const clt_view *narrowest = &tensors[0]->view;
    for (int i = 1; i < count; i++) {
        const clt_view *view = &tensors[i]->view;
        if (view->storage == narrowest->storage &&
            clt_item_size(view->dtype) < clt_item_size(narrowest->dtype))
            narrowest = view;
    }
    return narrowest->dtype;
}

/* Copies the part of tensors[0]'s storage that any of the tensors is in or near. */
static clt_status add_region(clt_case *captured, clt_context *host,
                             const clt_tensor *const *tensors, int count) {
    clt_storage *storage = tensors[0]->view.storage;
    const clt_dtype dtype = narrowest_dtype(tensors, count);
    const int64_t size = clt_item_size(dtype);
    const int64_t guard = storage->capacity && storage->context->hook ? CLT_GUARD_BYTES : 0;
    const int64_t limit = ((int64_t)storage->bytes + guard) / size;
    int64_t first = limit;
    int64_t end = 0;
    for (int i = 0; i < count; i++) {
        const clt_view *view = &tensors[i]->view;
        const bool may_grow = tensors[i]->resize_mode == CLT_RESIZE_BOUNDED ||
                              tensors[i]->resize_mode == CLT_RESIZE_UNBOUNDED;
        if (view->storage == storage) {
            const int64_t parts = clt_item_size(view->dtype) / size;
            first = clt_smaller(first, view->offset * parts);
            end = clt_larger(end, may_grow ? limit : (view->offset + clt_view_span(view)) * parts);
        }
    }
    first = clt_larger(first - MARGIN_BYTES / size, 0) & -(REGION_ALIGNMENT / size);
    end = clt_smaller(clt_smaller(end, limit) + MARGIN_BYTES / size, limit);
    clt_region *region = &captured->regions[captured->region_count++];
    *region = (clt_region){.origin = storage, .first = first};
    clt_storage_ref(storage);
    return clt_copy_region(&region->copy, region, end - first, dtype, host);
}

static clt_status make_twin(clt_tensor **twin, const clt_tensor *tensor, void *captured) {
    const clt_region *region = clt_region_of(captured, tensor->view.storage);
    const clt_view moved = clt_view_in(region->copy, region, &tensor->view);
    return clt_tensor_share(twin, &moved);
}

/* NOLINTNEXTLINE(misc-no-recursion): once, for a list */
size_t clt_list_tensors(const clt_tensor **tensors, const clt_arg *args, size_t count) {
    size_t found = 0;
    for (const clt_arg *arg = args; arg < args + count; arg++) {
        if (arg->kind == CLT_ARG_LIST)
            found += clt_list_tensors(tensors ? tensors + found : NULL, arg->list.items,
                                      arg->list.count);
        if (arg->kind == CLT_ARG_TENSOR && tensors)
            tensors[found] = arg->tensor;
        found += arg->kind == CLT_ARG_TENSOR;
    }
    return found;
}

clt_status clt_reserve_regions(clt_case *captured, size_t count) {
    captured->regions = calloc(count + CLT_MAX_OUTS, sizeof *captured->regions);
    return captured->regions ? CLT_OK : clt_out_of_memory(count * sizeof *captured->regions);
}

static clt_status add_regions(clt_case *captured, clt_context *host,
                              const clt_tensor *const *tensors, int count) {
    CLT_TRY(clt_reserve_regions(captured, (size_t)count));
    for (int i = 0; i < count; i++) {
        if (!clt_region_of(captured, tensors[i]->view.storage))
            CLT_TRY(add_region(captured, host, tensors + i, count - i));
    }
    return CLT_OK;
}

clt_status clt_capture_case(clt_case *captured, clt_context *host, const clt_op *op,
                            const clt_arg *args, clt_tensor *const *outs) {
    captured->op = op;
    size_t count = clt_list_tensors(NULL, args, (size_t)op->param_count);
    const clt_tensor **tensors = calloc(count + CLT_MAX_OUTS, sizeof(clt_tensor *));
    if (!tensors)
        return clt_out_of_memory(count * sizeof(clt_tensor *));
    clt_list_tensors(tensors, args, (size_t)op->param_count);
    for (int i = 0; i < CLT_MAX_OUTS; i++) {
        if (outs[i])
            tensors[count++] = outs[i];
    }
    clt_status status = add_regions(captured, host, tensors, (int)count);
    free(tensors);
    for (int i = 0; i < op->param_count && status == CLT_OK; i++)
        status = clt_arg_copy(&captured->args[i], &args[i], make_twin, captured);
    return status;
}

clt_status clt_capture_outs(clt_case *captured, clt_context *host, clt_tensor *const *outs) {
    for (int i = 0; i < CLT_MAX_OUTS; i++) {
        const clt_view *view = outs[i] ? &outs[i]->view : NULL;
        if (view && clt_region_of(captured, view->storage)) {
            CLT_TRY(make_twin(&captured->outs[i], outs[i], captured));
        } else if (view) { /* it was reallocated */
            clt_region *region = &captured->regions[captured->region_count++];
            const int64_t count = clt_view_count(view);
            CLT_TRY(clt_full(&region->copy, host, view->dtype, 1, &count, clt_int(0)));
            const clt_view twin = clt_view_in(region->copy, region, view);
            CLT_TRY(clt_tensor_share(&captured->outs[i], &twin));
        }
    }
    return CLT_OK;
}

void clt_free_case(clt_case *captured) {
    for (int i = 0; i < CLT_MAX_PARAMS; i++)
        clt_arg_release(&captured->args[i]);
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        clt_release(captured->outs[i]);
    for (int i = 0; i < captured->region_count; i++) {
        clt_release(captured->regions[i].copy);
        if (captured->regions[i].origin)
            clt_storage_unref(captured->regions[i].origin);
    }
    free(captured->regions);
    *captured = (clt_case){0};
}
