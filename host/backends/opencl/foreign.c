/* Takes in the caller's buffers and events. */
#include "backends/opencl/device.h"
#include "core/tensor.h"

#include <inttypes.h>

/* Kernels move aligned packets of this size, counted from a root buffer's start. */
enum { PACKET_BYTES = 16 };

typedef struct {
    cl_mem root; /* the buffer itself, unless it is a sub-buffer */
    size_t origin;
    size_t bytes;
    cl_mem_flags flags;
    cl_mem_object_type type;
    cl_context context;
    void *host_memory; /* of the root, if it uses the caller's */
} buffer_facts;

#define ASK(buffer, property, answer) \
    CLT_TRY(                          \
        CLT_CL(clGetMemObjectInfo, buffer, property, sizeof(__typeof__(answer)), &(answer), NULL))

static clt_status inspect(buffer_facts *facts, cl_mem buffer) {
    ASK(buffer, CL_MEM_TYPE, facts->type);
    ASK(buffer, CL_MEM_CONTEXT, facts->context);
    ASK(buffer, CL_MEM_FLAGS, facts->flags);
    ASK(buffer, CL_MEM_SIZE, facts->bytes);
    ASK(buffer, CL_MEM_OFFSET, facts->origin);
    ASK(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, facts->root);
    facts->root = facts->root ? facts->root : buffer;
    ASK(facts->root, CL_MEM_HOST_PTR, facts->host_memory);
    return CLT_OK;
}

static clt_status check_usable(const buffer_facts *facts, const clt_context *context) {
    if (facts->type != CL_MEM_OBJECT_BUFFER)
        return clt_fail(CLT_BAD_ARGUMENT, "the cl_mem is an image or a pipe, not a buffer");
    if (facts->context != context->opencl->context)
        return clt_fail(
            CLT_BAD_ARGUMENT,
            "the buffer belongs to another cl_context than %s; adopt a queue of its own",
            context->device.id);
    if (facts->flags & CL_MEM_WRITE_ONLY)
        return clt_fail(CLT_BAD_ARGUMENT, "the buffer is CL_MEM_WRITE_ONLY, so no op can read it");
    if ((uintptr_t)facts->host_memory % PACKET_BYTES != 0 || facts->origin % PACKET_BYTES != 0)
        return clt_fail(CLT_BAD_ARGUMENT, "the buffer's memory is not aligned to %d bytes",
                        PACKET_BYTES);
    return CLT_OK;
}

/* Sets the view's strides and its offset in the root, and gives the bytes up to its end there. */
static clt_status place(clt_view *view, size_t *end, const clt_opencl_memory *memory,
                        const buffer_facts *facts) {
    const size_t size = (size_t)clt_item_size(view->dtype);
    if (memory->offset < 0 || (uint64_t)memory->offset > facts->bytes / size)
        return clt_fail(CLT_BAD_INDEX, "the offset is %" PRId64 ", and the buffer has %zu of %s",
                        memory->offset, facts->bytes / size, clt_dtype_name(view->dtype));
    size_t span = clt_view_bytes(view);
    if (memory->strides)
        CLT_TRY(clt_view_set_strides(view, memory->strides, &span));
    const size_t start = (size_t)memory->offset * size;
    if (span > facts->bytes - start)
        return clt_fail(CLT_BAD_INDEX, "the tensor ends at byte %zu, but the buffer has %zu",
                        start + span, facts->bytes);
    view->offset = span ? (int64_t)((facts->origin + start) / size) : 0;
    *end = span ? facts->origin + start + span : 0;
    return CLT_OK;
}

static void release_root(void *owner) {
    const clt_storage *storage = owner;
    clt_cl_free(storage->context, storage->memory, storage->bytes);
}

static clt_status share_root(clt_tensor **result, clt_context *context, clt_view *view, size_t end,
                             const buffer_facts *facts) {
    const clt_host_memory root = {facts->root, .read_only = facts->flags & CL_MEM_READ_ONLY};
    CLT_TRY(clt_storage_wrap(&view->storage, context, end, &root));
    clt_status status = end ? CLT_CL(clRetainMemObject, facts->root) : CLT_OK;
    if (status == CLT_OK) {
        view->storage->release = end ? release_root : NULL;
        view->storage->owner = view->storage;
        status = clt_tensor_share(result, view);
    }
    if (status == CLT_OK)
        (*result)->owns_layout = clt_view_is_contiguous(view);
    clt_storage_unref(view->storage);
    return status;
}

static clt_status wrap(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                       const int64_t *sizes, const clt_opencl_memory *memory) {
    CLT_REQUIRE(result);
    CLT_TRY(clt_cl_require_opencl(context));
    CLT_REQUIRE(memory);
    CLT_REQUIRE(memory->buffer);
    clt_view view;
    buffer_facts facts;
    size_t end = 0;
    CLT_TRY(clt_view_init(&view, dtype, rank, sizes));
    CLT_TRY(inspect(&facts, memory->buffer));
    CLT_TRY(check_usable(&facts, context));
    CLT_TRY(place(&view, &end, memory, &facts));
    facts.flags |= memory->read_only ? CL_MEM_READ_ONLY : 0;
    return share_root(result, context, &view, end, &facts);
}

clt_status clt_opencl_wrap(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                           const int64_t *sizes, const clt_opencl_memory *memory) {
    return CLT_PUBLIC_CALL("opencl_wrap", wrap(result, context, dtype, rank, sizes, memory));
}

static clt_status wait_for(clt_context *context, size_t count, const cl_event *events) {
    CLT_TRY(clt_cl_require_opencl(context));
    if (count == 0)
        return CLT_OK;
    CLT_REQUIRE(events);
    if (count > UINT32_MAX)
        return clt_fail(CLT_BAD_ARGUMENT, "%zu events are too many", count);
    clt_cl_device *device = context->opencl;
    clt_cl_command barrier = {0};
    pthread_mutex_lock(&device->lock);
    clt_status status =
        CLT_CL(clEnqueueBarrierWithWaitList, device->queue, (cl_uint)count, events, &barrier.event);
    if (status == CLT_OK)
        status = clt_cl_follow(context, &barrier, false);
    pthread_mutex_unlock(&device->lock);
    return status;
}

clt_status clt_opencl_wait_for(clt_context *context, size_t count, const cl_event *events) {
    return CLT_PUBLIC_CALL("opencl_wait_for", wait_for(context, count, events));
}
