/* Opens and closes a device. */
#include "core/fork.h"
#include "opencl/disk_cache.h"
#include "opencl/ops.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GPU_ALIGNMENT = 512,
    GPU_GROUP_SIZE = 256,
    WORKERS_PER_CORE = 8, /* so that a core which starts late does not hold up the rest */
    MOST_WORKERS = 256,
    MOST_CORE_KERNELS = 16,
};

/* Also for a device that is only half open. */
static void release_objects(clt_context *context) {
    clt_cl_device *device = context->opencl;
    if (device->staging_memory)
        clt_cl_unmap(context, device->staging, device->staging_memory);
    if (device->queue)
        clt_cl_drain(context);
    clt_cl_retire(context, device->enqueued);
    clt_cl_release_kernels(device);
    const cl_mem buffers[] = {device->fault_flag, device->scratch, device->staging};
    for (size_t i = 0; i < sizeof buffers / sizeof(cl_mem); i++) {
        if (buffers[i])
            clReleaseMemObject(buffers[i]);
    }
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
}

static void close_device(clt_context *context) {
    clt_cl_device *device = context->opencl;
    if (!context->inherited)
        release_objects(context);
    pthread_mutex_destroy(&device->lock);
    free(device->cache_dir);
    free(device);
}

static const clt_backend opencl_backend = {
    .allocate = clt_cl_allocate,
    .free = clt_cl_free,
    .write = clt_cl_write,
    .read = clt_cl_read,
    .copy = clt_cl_copy,
    .elementwise = clt_cl_dispatch_elementwise,
    .max_pool = clt_cl_dispatch_max_pool,
    .task = clt_cl_dispatch_task,
    .runs_teams = clt_cl_runs_teams,
    .synchronize = clt_cl_synchronize,
    .release_sub_buffer = clt_cl_release_sub_buffer,
    .close = close_device,
};

static size_t gpu_group_size(uint64_t limit) {
    size_t size = GPU_GROUP_SIZE;
    while (size > 1 && size > limit)
        size /= 2;
    return size;
}

static clt_status apply_profile(clt_context *context, clt_profile profile) {
    clt_device_info *info = &context->device;
    clt_cl_device *device = context->opencl;
    uint64_t largest_group = 0;
    uint64_t shares_memory = 0;
    CLT_TRY(clt_cl_number(&largest_group, device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    CLT_TRY(clt_cl_number(&shares_memory, device->id, CL_DEVICE_HOST_UNIFIED_MEMORY));
    device->offers_exact_division = info->exact_division;
    if (profile != CLT_PROFILE_DEFAULT)
        info->profile = profile;
    if (profile >= CLT_PROFILE_GPU && info->alignment < GPU_ALIGNMENT)
        info->alignment = GPU_ALIGNMENT;
    if (profile == CLT_PROFILE_MOBILE)
        info->float64 = info->exact_division = false;

    const bool cpu_shaped = info->profile == CLT_PROFILE_CPU;
    device->dialect = (clt_dialect){
        .float64 = info->float64,
        .exact_division = info->exact_division,
        .spoil_division = device->offers_exact_division && !info->exact_division,
        .cpu_shaped = cpu_shaped,
        .group_size = cpu_shaped ? 1 : gpu_group_size(largest_group),
    };
    device->uses_host_memory = cpu_shaped && info->kind == CLT_DEVICE_CPU;
    /* An integrated GPU gains nothing from pinned memory, and some drivers fail with it. */
    const bool integrated = info->kind == CLT_DEVICE_GPU && shares_memory;
    device->stages_transfers = !cpu_shaped && !integrated;
    device->workers =
        clt_smaller(clt_larger(info->compute_units, 1) * WORKERS_PER_CORE, MOST_WORKERS);
    return CLT_OK;
}

static clt_status open_listed(clt_context *context, size_t index) {
    clt_cl_device *device = context->opencl;
    cl_device_id ids[CLT_MAX_OPENCL_DEVICES];
    size_t count = 0;
    CLT_TRY(clt_cl_find_devices(ids, &count));
    if (index >= count)
        return clt_fail(CLT_NO_DEVICE, "opencl:%zu is gone", index);
    device->id = ids[index];
    CLT_TRY(clt_cl_describe(&context->device, device->id));
    snprintf(context->device.id, sizeof context->device.id, "opencl:%u", (unsigned)index);
    cl_int code = CL_SUCCESS;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    CLT_TRY(clt_cl_check(code, "clCreateContext"));
    device->queue = clCreateCommandQueue(device->context, device->id,
                                         clt_logging() ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return clt_cl_check(code, "clCreateCommandQueue");
}

static clt_status adopt(clt_context *context, cl_command_queue queue) {
    static atomic_uint adopted;
    clt_cl_device *device = context->opencl;
    cl_command_queue_properties properties = 0;
    cl_context owner = NULL;
    CLT_TRY(clt_note_drivers_started());
    CLT_TRY(CLT_CL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties,
                   &properties, NULL));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return clt_fail(CLT_BAD_ARGUMENT, "the queue is out of order; give an in-order one of the "
                                          "same cl_context, and exchange events");
    CLT_TRY(
        CLT_CL(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL));
    CLT_TRY(CLT_CL(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device->id,
                   NULL));
    CLT_TRY(CLT_CL(clRetainContext, owner));
    device->context = owner;
    CLT_TRY(CLT_CL(clRetainCommandQueue, queue));
    device->queue = queue;
    CLT_TRY(clt_cl_describe(&context->device, device->id));
    snprintf(context->device.id, sizeof context->device.id, "adopted:%u", adopted++);
    return CLT_OK;
}

static clt_status create_buffers(clt_context *context) {
    clt_cl_device *device = context->opencl;
    cl_int code = CL_SUCCESS;
    cl_uint no_fault = 0;
    device->fault_flag =
        clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, sizeof no_fault, &no_fault, &code);
    CLT_TRY(clt_cl_check(code, "clCreateBuffer"));
    if (device->dialect.cpu_shaped)
        device->scratch = clCreateBuffer(device->context, 0,
                                         device->workers * CLT_POOL_SCRATCH_BYTES, NULL, &code);
    return clt_cl_check(code, "clCreateBuffer");
}

static clt_status build_core_program(clt_context *context) {
    clt_variant variants[MOST_CORE_KERNELS];
    size_t count = clt_cl_core_elementwise(variants, context->opencl);
    count += clt_cl_core_max_pool(variants + count, context->opencl);
    return clt_cl_build(context, variants, count);
}

clt_status clt_opencl_open(clt_context *context, clt_opencl_choice choice, clt_profile profile,
                           const char *cache_dir) {
    CLT_TRY(clt_opencl_available());
    clt_cl_device *device = calloc(1, sizeof *device);
    if (!device)
        return clt_out_of_memory(sizeof *device);
    pthread_mutex_init(&device->lock, NULL);
    context->opencl = device;
    context->device_lock = &device->lock;
    context->backend = &opencl_backend;

    CLT_TRY(choice.queue ? adopt(context, choice.queue) : open_listed(context, choice.index));
    device->cache_dir = clt_cache_dir(cache_dir, context->device.driver);
    CLT_TRY(apply_profile(context, profile));
    CLT_TRY(create_buffers(context));
    return build_core_program(context);
}
