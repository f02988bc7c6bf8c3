/* Hands OpenCL objects to the caller. */
#include "backends/opencl/device.h"
#include "core/fork.h"
#include "core/tensor.h"

clt_status clt_cl_require_opencl(const clt_context *context) {
    CLT_REQUIRE(context);
    if (!context->opencl)
        return clt_fail(CLT_BAD_ARGUMENT, "a host context has no OpenCL objects");
    return clt_require_own(context);
}

static clt_status find_handles(clt_opencl_handles *handles, const clt_context *context) {
    CLT_REQUIRE(handles);
    CLT_TRY(clt_cl_require_opencl(context));
    const clt_cl_device *device = context->opencl;
    *handles = (clt_opencl_handles){device->context, device->id, device->queue};
    return CLT_OK;
}

clt_status clt_opencl_handles_of(clt_opencl_handles *handles, const clt_context *context) {
    return CLT_PUBLIC_CALL("opencl_handles_of", find_handles(handles, context));
}

static clt_status find_root(clt_opencl_region *region, const clt_tensor *tensor) {
    CLT_REQUIRE(region);
    CLT_REQUIRE(tensor);
    clt_context *context = clt_context_of(tensor);
    CLT_TRY(clt_cl_require_opencl(context));
    const clt_view *view = &tensor->view;
    pthread_mutex_lock(&context->opencl->lock);
    const clt_status status = clt_cl_require_intact(context, view->storage->memory);
    pthread_mutex_unlock(&context->opencl->lock);
    CLT_TRY(status);
    *region = clt_view_count(view) ? (clt_opencl_region){view->storage->memory, view->offset}
                                   : (clt_opencl_region){NULL, 0};
    return CLT_OK;
}

clt_status clt_opencl_root_buffer(clt_opencl_region *region, const clt_tensor *tensor) {
    return CLT_PUBLIC_CALL("opencl_root_buffer", find_root(region, tensor));
}

static clt_status find_sub_buffer(clt_opencl_region *region, clt_tensor *tensor) {
    CLT_REQUIRE(region);
    clt_opencl_region found;
    CLT_TRY(find_root(&found, tensor));
    if (found.buffer) {
        const clt_view *view = &tensor->view;
        clt_context *context = clt_view_context(view);
        const size_t size = (size_t)clt_item_size(view->dtype);
        const size_t lead = clt_view_byte_offset(view) % context->device.alignment;
        const cl_buffer_region span = {clt_view_byte_offset(view) - lead,
                                       lead + (size_t)clt_view_span(view) * size};
        cl_int code = CL_SUCCESS;
        pthread_mutex_lock(&context->opencl->lock);
        if (!tensor->sub_buffer)
            tensor->sub_buffer =
                clCreateSubBuffer(found.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &span, &code);
        found = (clt_opencl_region){tensor->sub_buffer, (int64_t)(lead / size)};
        pthread_mutex_unlock(&context->opencl->lock);
        CLT_TRY(clt_cl_check(code, "clCreateSubBuffer"));
    }
    *region = found;
    return CLT_OK;
}

clt_status clt_opencl_sub_buffer(clt_opencl_region *region, clt_tensor *tensor) {
    return CLT_PUBLIC_CALL("opencl_sub_buffer", find_sub_buffer(region, tensor));
}

/* PoCL 7 crashes if a sub-buffer is released while commands on it or its parent are in flight. */
void clt_cl_release_sub_buffer(clt_context *context, void *sub_buffer) {
    if (context->inherited)
        return;
    pthread_mutex_lock(&context->opencl->lock);
    clt_cl_drain(context);
    clReleaseMemObject(sub_buffer);
    pthread_mutex_unlock(&context->opencl->lock);
}

static clt_status record_event(cl_event *event, clt_context *context) {
    CLT_REQUIRE(event);
    CLT_TRY(clt_cl_require_opencl(context));
    cl_event marker = NULL;
    CLT_TRY(CLT_CL(clEnqueueMarkerWithWaitList, context->opencl->queue, 0, NULL, &marker));
    /* Another queue could wait for ever for a command that was never sent. */
    const clt_status status = CLT_CL(clFlush, context->opencl->queue);
    if (status == CLT_OK)
        *event = marker;
    else
        clReleaseEvent(marker);
    return status;
}

clt_status clt_opencl_record_event(cl_event *event, clt_context *context) {
    return CLT_PUBLIC_CALL("opencl_record_event", record_event(event, context));
}
