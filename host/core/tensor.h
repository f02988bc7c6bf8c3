/* Tensor handles. */
#ifndef CLT_CORE_TENSOR_H
#define CLT_CORE_TENSOR_H

#include "core/context.h"
#include "core/scope.h"
#include "core/view.h"

#include <cltensor/views.h>

struct clt_tensor {
    clt_view view;
    clt_resize_mode resize_mode;
    bool owns_layout; /* it is not a view, so it may be resized in its storage */
    void *sub_buffer; /* made on request, by the OpenCL backend */
    clt_membership membership;
};

static inline clt_context *clt_view_context(const clt_view *view) {
    return view->storage->context;
}

/* A new handle to the view's storage. */
clt_status clt_tensor_share(clt_tensor **tensor, const clt_view *view);

/* A new tensor with storage of its own, in a dense layout made by clt_view_pack. */
clt_status clt_tensor_allocate(clt_tensor **tensor, clt_context *context, const clt_view *layout);

/* A new dense tensor with the view's shape and order of dims. */
clt_status clt_tensor_like(clt_tensor **tensor, clt_context *context, clt_dtype dtype,
                           const clt_view *view);

/* An empty list with room for this many items, for clt_list_release. */
clt_status clt_allocate_list(clt_tensor_list *list, size_t capacity);

/* Hands a new tensor to the caller if status is CLT_OK, and releases it if not. */
clt_status clt_deliver(clt_tensor **result, clt_tensor *tensor, clt_status status);

/* These two move part of a dense view's bytes, in the order that they lie in memory. */
clt_status clt_write_bytes(const clt_view *to, size_t start, const void *data, size_t bytes);
clt_status clt_read_bytes(const clt_view *from, size_t start, void *data, size_t bytes);

#endif
