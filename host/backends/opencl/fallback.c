/* Runs on the host a launch that the device cannot, by mapping the part of each buffer that it
 * uses. */
#include "backends/cpu/backend.h"
#include "backends/opencl/device.h"

typedef struct {
    int count;
    cl_mem buffers[CLT_MOST_LAUNCH_OPERANDS];
    void *pointers[CLT_MOST_LAUNCH_OPERANDS];
    void *starts[CLT_MOST_LAUNCH_OPERANDS]; /* of each operand, once it is mapped */
} mappings;

static bool lies_in(const clt_view *view, cl_mem buffer) {
    return view && view->storage->memory == buffer;
}

/* Maps all the operands that lie in one buffer, as one region. */
static clt_status map_buffer(mappings *maps, const clt_launch *launch, cl_mem buffer) {
    int64_t first = INT64_MAX;
    int64_t end = 0;
    cl_map_flags flags = CL_MAP_READ;
    for (int i = 0; i < clt_operand_count(launch); i++) {
        const clt_view *view = clt_launch_operand(launch, i);
        if (lies_in(view, buffer)) {
            const int size = clt_item_size(view->dtype);
            first = clt_smaller(first, view->offset * size);
            end = clt_larger(end, (view->offset + clt_view_span(view)) * size);
            flags |= i < launch->outputs.count ? CL_MAP_WRITE : 0;
        }
    }
    first -= first % 8; /* the caller may have wrapped one buffer as several dtypes */
    const size_t bytes = (size_t)(end - first);
    void *pointer = NULL;
    CLT_TRY(clt_cl_map(&pointer, launch->context, buffer, flags, (size_t)first, bytes));
    maps->buffers[maps->count] = buffer;
    maps->pointers[maps->count++] = pointer;
    clt_count(&launch->context->counters.bytes_copied, flags & CL_MAP_WRITE ? 2 * bytes : bytes);

    for (int i = 0; i < clt_operand_count(launch); i++) {
        const clt_view *view = clt_launch_operand(launch, i);
        if (lies_in(view, buffer))
            maps->starts[i] = (char *)pointer + (clt_view_byte_offset(view) - (size_t)first);
    }
    return CLT_OK;
}

static clt_status map_and_run(mappings *maps, const clt_launch *launch) {
    for (int i = 0; i < clt_operand_count(launch); i++) {
        const clt_view *view = clt_launch_operand(launch, i);
        if (view && !maps->starts[i] && !clt_view_is_empty(view))
            CLT_TRY(map_buffer(maps, launch, view->storage->memory));
    }
    clt_count(&launch->context->counters.launches, 1);
    return clt_run_on_host(launch, maps->starts);
}

clt_status clt_cl_launch_on_host(const clt_launch *launch) {
    clt_context *context = launch->context;
    clt_count(&context->counters.fallbacks, 1);
    clt_log_fallback(context->device.id);
    mappings maps = {0};
    clt_status status = map_and_run(&maps, launch);
    for (int i = 0; i < maps.count; i++) {
        const cl_int code = clt_cl_unmap(context, maps.buffers[i], maps.pointers[i]);
        if (status == CLT_OK)
            status = clt_cl_check(code, "clEnqueueUnmapMemObject");
    }
    return status;
}
