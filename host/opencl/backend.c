/* Opens and closes a device. */
#include "opencl/disk_cache.h"
#include "opencl/ops.h"

#include <stdlib.h>

enum {
    GPU_ALIGNMENT = 512,
    GPU_GROUP_SIZE = 256,
    WORKERS_PER_CORE = 8, /* so that a core which starts late does not hold up the rest */
    MOST_WORKERS = 256,
    MOST_CORE_KERNELS = 16,
};

static clt_status synchronize(clt_context *context) {
    return CLT_CL(clFinish, context->opencl->queue);
}

/* Also closes a device that is only half open. */
static void close_device(clt_context *context) {
    clt_cl_device *device = context->opencl;
    if (device->staging_memory)
        clEnqueueUnmapMemObject(device->queue, device->staging, device->staging_memory, 0, NULL,
                                NULL);
    if (device->queue)
        clFinish(device->queue);
    if (device->marker)
        clReleaseEvent(device->marker);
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
    .synchronize = synchronize,
    .release_sub_buffer = clt_cl_release_sub_buffer,
    .close = close_device,
};

static size_t gpu_group_size(cl_device_id id) {
    const uint64_t limit = clt_cl_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    size_t size = GPU_GROUP_SIZE;
    while (size > 1 && size > limit)
        size /= 2;
    return size;
}

static void apply_profile(clt_context *context, clt_profile profile) {
    clt_device_info *info = &context->device;
    clt_cl_device *device = context->opencl;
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
        .group_size = cpu_shaped ? 1 : gpu_group_size(device->id),
    };
    device->uses_host_memory = cpu_shaped && info->kind == CLT_DEVICE_CPU;
    /* An integrated GPU gains nothing from pinned memory, and some drivers fail with it. */
    const bool integrated =
        info->kind == CLT_DEVICE_GPU && clt_cl_number(device->id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device->stages_transfers = !cpu_shaped && !integrated;
    device->workers =
        clt_smaller(clt_larger(info->compute_units, 1) * WORKERS_PER_CORE, MOST_WORKERS);
}

static clt_status create_objects(clt_context *context) {
    clt_cl_device *device = context->opencl;
    cl_int code = CL_SUCCESS;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    CLT_TRY(clt_cl_check(code, "clCreateContext"));
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    CLT_TRY(clt_cl_check(code, "clCreateCommandQueue"));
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

clt_status clt_opencl_open(clt_context *context, size_t index, clt_profile profile,
                           const char *cache_dir) {
    cl_device_id ids[CLT_MAX_OPENCL_DEVICES];
    if (index >= clt_cl_find_devices(ids))
        return clt_fail(CLT_NO_DEVICE, "opencl:%zu is gone", index);
    clt_cl_device *device = calloc(1, sizeof *device);
    if (!device)
        return clt_out_of_memory(sizeof *device);
    pthread_mutex_init(&device->lock, NULL);
    device->id = ids[index];
    context->opencl = device;
    context->backend = &opencl_backend;

    clt_cl_describe(&context->device, device->id, index);
    device->cache_dir = clt_cache_dir(cache_dir, context->device.driver);
    apply_profile(context, profile);
    CLT_TRY(create_objects(context));
    return build_core_program(context);
}
