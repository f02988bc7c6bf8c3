/* Device buffers, and transfers to and from them. */
#include "backends/opencl/device.h"
#include "core/fork.h"
#include "os/host_memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The driver keeps a released buffer until its commands end, so wait after this many bytes. */
    MOST_FREED_IN_FLIGHT = 256 << 20,
    LARGEST_QUEUED_UPLOAD = 64 << 10,
    STAGING_SLOT_BYTES = 8 << 20,
    SMALLEST_STAGED_BYTES = 4 << 20,
};

static void CL_CALLBACK free_host_memory(cl_mem buffer, void *memory) {
    (void)buffer;
    free(memory);
}

/* On a CPU device our own memory brings huge pages, and an error rather than a crash at first use
 * when there is none left. */
static clt_status wrap_host_memory(clt_cl_device *device, size_t bytes, cl_mem *buffer) {
    void *memory = NULL;
    CLT_TRY(clt_allocate_host(&memory, bytes));
    cl_int code = CL_SUCCESS;
    *buffer = clCreateBuffer(device->context, CL_MEM_USE_HOST_PTR, bytes, memory, &code);
    if (code == CL_SUCCESS) {
        code = clSetMemObjectDestructorCallback(*buffer, free_host_memory, memory);
        if (code != CL_SUCCESS)
            clReleaseMemObject(*buffer);
    }
    if (code != CL_SUCCESS)
        free(memory);
    return clt_cl_check_allocation(code, "clCreateBuffer");
}

/* Drivers allocate at first use. Migrating is a use, so a full device is found out while the pool
 * can still be emptied. */
static clt_status create_resident_buffer(clt_cl_device *device, size_t bytes, cl_mem *buffer) {
    cl_int code = CL_SUCCESS;
    *buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    CLT_TRY(clt_cl_check_allocation(code, "clCreateBuffer"));
    code = clEnqueueMigrateMemObjects(device->queue, 1, buffer,
                                      CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    const clt_status status = clt_cl_check_allocation(code, "clEnqueueMigrateMemObjects");
    if (status != CLT_OUT_OF_MEMORY)
        return CLT_OK; /* it is only a hint, which a driver may refuse */
    clReleaseMemObject(*buffer);
    return status;
}

clt_status clt_cl_allocate(clt_context *context, size_t bytes, void **memory) {
    clt_cl_device *device = context->opencl;
    cl_mem buffer = NULL;
    CLT_TRY(device->uses_host_memory ? wrap_host_memory(device, bytes, &buffer)
                                     : create_resident_buffer(device, bytes, &buffer));
    *memory = buffer;
    return CLT_OK;
}

void clt_cl_free(clt_context *context, void *memory, size_t bytes) {
    clt_cl_device *device = context->opencl;
    if (context->inherited)
        return;
    pthread_mutex_lock(&device->lock);
    device->bytes_freed_in_flight += bytes;
    if (device->bytes_freed_in_flight > MOST_FREED_IN_FLIGHT) {
        clt_cl_drain(context);
        device->bytes_freed_in_flight = 0;
    }
    pthread_mutex_unlock(&device->lock);
    clReleaseMemObject(memory);
}

clt_status clt_cl_copy(clt_context *context, void *to, void *from, size_t bytes) {
    CLT_TRY(clt_require_own(context));
    return CLT_CL(clEnqueueCopyBuffer, context->opencl->queue, from, to, 0, 0, bytes, 0, NULL,
                  NULL);
}

clt_status clt_cl_map(void **pointer, clt_context *context, cl_mem buffer, cl_map_flags flags,
                      size_t offset, size_t bytes) {
    CLT_TRY(clt_require_own(context));
    clt_cl_retire(context, context->opencl->enqueued);
    CLT_TRY(clt_cl_require_intact(context, buffer));
    cl_int code = CL_SUCCESS;
    *pointer = clEnqueueMapBuffer(context->opencl->queue, buffer, CL_TRUE, flags, offset, bytes, 0,
                                  NULL, NULL, &code);
    return clt_cl_check(code, "clEnqueueMapBuffer");
}

/* A buffer that stays mapped can be neither used nor freed, so this tries twice. */
cl_int clt_cl_unmap(clt_context *context, cl_mem buffer, void *pointer) {
    cl_command_queue queue = context->opencl->queue;
    if (clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, NULL) == CL_SUCCESS)
        return CL_SUCCESS;
    clt_cl_drain(context);
    return clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, NULL);
}

/* A large transfer goes through two slots of pinned memory: the bus moves one while the host's
 * threads copy the other. */
typedef struct {
    clt_context *context;
    cl_mem buffer;
    size_t offset;
    char *data;
    size_t bytes;
    cl_event moving[2];
} staged_transfer;

static clt_status open_staging(clt_cl_device *device) {
    const size_t bytes = 2 * (size_t)STAGING_SLOT_BYTES;
    cl_int code = CL_SUCCESS;
    if (!device->staging)
        device->staging =
            clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    CLT_TRY(clt_cl_check_allocation(code, "clCreateBuffer"));
    if (!device->staging_memory)
        device->staging_memory =
            clEnqueueMapBuffer(device->queue, device->staging, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                               0, bytes, 0, NULL, NULL, &code);
    return clt_cl_check(code, "clEnqueueMapBuffer");
}

typedef struct {
    char *slot;
    char *data;
    size_t offset;
    size_t bytes;
    cl_event *event;
} transfer_part;

static transfer_part part_at(staged_transfer *transfer, size_t start) {
    const size_t slot = start / STAGING_SLOT_BYTES % 2;
    return (transfer_part){transfer->context->opencl->staging_memory + slot * STAGING_SLOT_BYTES,
                           transfer->data + start, transfer->offset + start,
                           clt_smaller(STAGING_SLOT_BYTES, (int64_t)(transfer->bytes - start)),
                           &transfer->moving[slot]};
}

static clt_status await(cl_event *event) {
    if (!*event)
        return CLT_OK;
    const clt_status status = CLT_CL(clWaitForEvents, 1, event);
    clReleaseEvent(*event);
    *event = NULL;
    return status;
}

static clt_status write_parts(staged_transfer *transfer) {
    cl_command_queue queue = transfer->context->opencl->queue;
    for (size_t start = 0; start < transfer->bytes; start += STAGING_SLOT_BYTES) {
        const transfer_part part = part_at(transfer, start);
        CLT_TRY(await(part.event));
        clt_parallel_copy(&transfer->context->threads, part.slot, part.data, part.bytes);
        CLT_TRY(CLT_CL(clEnqueueWriteBuffer, queue, transfer->buffer, CL_FALSE, part.offset,
                       part.bytes, part.slot, 0, NULL, part.event));
        CLT_TRY(CLT_CL(clFlush, queue));
    }
    return CLT_OK;
}

static clt_status request_part(staged_transfer *transfer, size_t start) {
    if (start >= transfer->bytes)
        return CLT_OK;
    cl_command_queue queue = transfer->context->opencl->queue;
    const transfer_part part = part_at(transfer, start);
    CLT_TRY(CLT_CL(clEnqueueReadBuffer, queue, transfer->buffer, CL_FALSE, part.offset, part.bytes,
                   part.slot, 0, NULL, part.event));
    return CLT_CL(clFlush, queue);
}

static clt_status read_parts(staged_transfer *transfer) {
    CLT_TRY(request_part(transfer, 0));
    for (size_t start = 0; start < transfer->bytes; start += STAGING_SLOT_BYTES) {
        const transfer_part part = part_at(transfer, start);
        CLT_TRY(request_part(transfer, start + STAGING_SLOT_BYTES));
        CLT_TRY(await(part.event));
        clt_parallel_copy(&transfer->context->threads, part.data, part.slot, part.bytes);
    }
    return CLT_OK;
}

static clt_status run_staged(staged_transfer *transfer, clt_status (*move)(staged_transfer *)) {
    clt_cl_device *device = transfer->context->opencl;
    pthread_mutex_lock(&device->lock);
    clt_status status = move(transfer);
    for (int slot = 0; slot < 2; slot++) {
        const clt_status finished = await(&transfer->moving[slot]);
        status = status == CLT_OK ? finished : status;
    }
    if (status != CLT_OK) /* the next transfer reuses the slots */
        clt_cl_drain(transfer->context);
    pthread_mutex_unlock(&device->lock);
    return status;
}

/* A device that has no room for the slots still takes a plain transfer. */
static bool can_stage(clt_cl_device *device, size_t bytes) {
    if (!device->stages_transfers || bytes < SMALLEST_STAGED_BYTES)
        return false;
    pthread_mutex_lock(&device->lock);
    const bool has_slots = open_staging(device) == CLT_OK;
    pthread_mutex_unlock(&device->lock);
    return has_slots;
}

static clt_status write_buffer(clt_context *context, cl_mem buffer, size_t offset, void *data,
                               size_t bytes) {
    if (can_stage(context->opencl, bytes))
        return run_staged(&(staged_transfer){context, buffer, offset, data, bytes, {0}},
                          write_parts);
    return CLT_CL(clEnqueueWriteBuffer, context->opencl->queue, buffer, CL_TRUE, offset, bytes,
                  data, 0, NULL, NULL);
}

static clt_status read_buffer(clt_context *context, cl_mem buffer, size_t offset, void *data,
                              size_t bytes) {
    if (can_stage(context->opencl, bytes))
        return run_staged(&(staged_transfer){context, buffer, offset, data, bytes, {0}},
                          read_parts);
    return CLT_CL(clEnqueueReadBuffer, context->opencl->queue, buffer, CL_TRUE, offset, bytes, data,
                  0, NULL, NULL);
}

/* The earlier kernels are checked after the transfer, when that costs no second wait. */
static clt_status transfer_soundly(__typeof__(read_buffer) *move, clt_context *context,
                                   cl_mem buffer, size_t offset, void *data, size_t bytes) {
    clt_cl_device *device = context->opencl;
    CLT_TRY(clt_require_own(context));
    pthread_mutex_lock(&device->lock);
    const uint64_t earlier = device->enqueued;
    clt_cl_request_receipts(device);
    pthread_mutex_unlock(&device->lock);
    const clt_status moved = bytes ? move(context, buffer, offset, data, bytes) : CLT_OK;
    if (moved != CLT_OK) /* the driver must be done with data */
        clt_cl_drain(context);
    pthread_mutex_lock(&device->lock);
    clt_cl_retire(context, earlier);
    const clt_status intact = clt_cl_require_intact(context, buffer);
    pthread_mutex_unlock(&device->lock);
    return intact == CLT_OK ? moved : intact;
}

/* The queue gets a copy of the data, so that the caller need not wait for the work before it. */
static clt_status queue_upload(clt_context *context, cl_mem buffer, size_t offset, const void *data,
                               size_t bytes) {
    CLT_TRY(clt_cl_require_intact(context, buffer));
    void *copy = malloc(bytes);
    if (!copy)
        return clt_out_of_memory(bytes);
    memcpy(copy, data, bytes);
    cl_event event = NULL;
    const clt_status status = CLT_CL(clEnqueueWriteBuffer, context->opencl->queue, buffer, CL_FALSE,
                                     offset, bytes, copy, 0, NULL, &event);
    if (status != CLT_OK) {
        free(copy);
        return status;
    }
    clt_cl_start_work(context->opencl, false);
    const clt_cl_command command = {event, .upload = copy, .output_count = 1, .outputs = {buffer}};
    return clt_cl_follow(context, &command, false);
}

clt_status clt_cl_write(clt_context *context, void *memory, size_t offset, const void *data,
                        size_t bytes) {
    if (bytes == 0 || bytes > LARGEST_QUEUED_UPLOAD)
        return transfer_soundly(write_buffer, context, memory, offset, (void *)data, bytes);
    CLT_TRY(clt_require_own(context));
    pthread_mutex_lock(&context->opencl->lock);
    const clt_status status = queue_upload(context, memory, offset, data, bytes);
    pthread_mutex_unlock(&context->opencl->lock);
    return status;
}

clt_status clt_cl_read(clt_context *context, void *memory, size_t offset, void *data,
                       size_t bytes) {
    return transfer_soundly(read_buffer, context, memory, offset, data, bytes);
}
