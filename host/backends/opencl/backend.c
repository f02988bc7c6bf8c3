/* Opens and closes a device. */
#include "backends/opencl/compile/disk_cache.h"
#include "backends/opencl/device.h"
#include "core/fork.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GPU_ALIGNMENT = 512,
    GPU_GROUP_SIZE = CLT_LARGEST_GROUP,
    WORKERS_PER_CORE = 8, /* so that a core which starts late does not hold up the rest */
    MOST_WORKERS = 256,
    MOST_DIMENSIONS = 16,
};

/* Also for a device that is only half open. */
static void release_objects(clt_context *context) {
    clt_cl_device *device = context->opencl;
    clt_flusher_stop(&device->flusher);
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
    if (device->probe_queue)
        clReleaseCommandQueue(device->probe_queue);
    if (device->context)
        clReleaseContext(device->context);
}

static void close_device(clt_context *context) {
    clt_cl_device *device = context->opencl;
    if (!context->inherited)
        release_objects(context);
    pthread_mutex_destroy(&device->lock);
    free(device->cache_dir);
    free(device->case_dir);
    free(device);
}

static const clt_backend opencl_backend = {
    .allocate = clt_cl_allocate,
    .free = clt_cl_free,
    .write = clt_cl_write,
    .read = clt_cl_read,
    .copy = clt_cl_copy,
    .launch = clt_cl_launch,
    .synchronize = clt_cl_synchronize,
    .release_sub_buffer = clt_cl_release_sub_buffer,
    .close = close_device,
};

static clt_status gpu_group_size(size_t *size, cl_device_id id) {
    uint64_t in_all = 0;
    size_t by_dimension[MOST_DIMENSIONS] = {0};
    CLT_TRY(clt_cl_number(&in_all, id, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    CLT_TRY(CLT_CL(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof by_dimension,
                   by_dimension, NULL));
    *size = clt_cl_fit_group_size(clt_cl_fit_group_size(GPU_GROUP_SIZE, in_all), by_dimension[0]);
    return CLT_OK;
}

/* OpenCL 1.2 cannot ask for the size of a sub-group. A kernel that gets a smaller one than this
 * fails its probe. */
static clt_status find_shuffles(clt_cl_device *device) {
    clt_dialect *dialect = &device->dialect;
    bool has_standard = false;
    CLT_TRY(clt_cl_has_extension(&has_standard, device->id, "cl_khr_subgroup_shuffle"));
    CLT_TRY(clt_cl_has_extension(&dialect->has_intel_shuffles, device->id, "cl_intel_subgroups"));
    dialect->has_inline_ptx = device->traits & CLT_DRIVER_TAKES_INLINE_PTX;
    if (!has_standard && !dialect->has_intel_shuffles && !dialect->has_inline_ptx)
        dialect->shuffle_width = 0;
    else if (device->traits & CLT_DRIVER_HAS_SUB_GROUPS_OF_32)
        dialect->shuffle_width = 32;
    else
        dialect->shuffle_width = device->traits & CLT_DRIVER_HAS_SUB_GROUPS_OF_8 ? 8 : 4;
    return CLT_OK;
}

static clt_status apply_profile(clt_context *context, clt_profile profile) {
    clt_device_info *info = &context->device;
    clt_cl_device *device = context->opencl;
    size_t group_size = 1;
    uint64_t local_bytes = 0;
    CLT_TRY(gpu_group_size(&group_size, device->id));
    CLT_TRY(clt_cl_number(&local_bytes, device->id, CL_DEVICE_LOCAL_MEM_SIZE));
    device->offers_exact_division = info->exact_division;
    /* A driver that can run the cpu profile has that as its default. */
    if (profile >= CLT_PROFILE_GPU) {
        info->profile = profile;
        info->alignment = clt_larger((int64_t)info->alignment, GPU_ALIGNMENT);
    }
    if (profile == CLT_PROFILE_MOBILE)
        info->float64 = info->exact_division = false;

    const bool for_cpu = info->profile == CLT_PROFILE_CPU;
    device->dialect = (clt_dialect){
        .float64 = info->float64,
        .exact_division = info->exact_division,
        .spoil_division = device->offers_exact_division && !info->exact_division,
        .has_attributes = device->traits & CLT_DRIVER_TAKES_ATTRIBUTES,
        .clang_on_cpu = device->traits & CLT_DRIVER_IS_CLANG_ON_CPU,
        .for_cpu = for_cpu,
        .guard_fma = device->traits & CLT_DRIVER_FMA_LOSES_ZERO_SIGN,
        .group_size = for_cpu ? 1 : group_size,
    };
    if (!for_cpu)
        CLT_TRY(find_shuffles(device));
    context->processor = (clt_processor){
        .kind = for_cpu ? CLT_ON_CPU_DEVICE : CLT_ON_GPU,
        .busy_items = 2L * info->compute_units,
        .cache_bytes = context->host_processor.cache_bytes,
        .group_size = device->dialect.group_size,
        .local_bytes = local_bytes,
        .is_real_gpu = info->kind == CLT_DEVICE_GPU,
        .has_few_registers =
            profile == CLT_PROFILE_MOBILE || (device->traits & CLT_DRIVER_HAS_FEW_REGISTERS),
        .shuffle_width = device->dialect.shuffle_width,
    };
    device->uses_host_memory = for_cpu;
    /* An integrated GPU gains nothing from pinned memory, and some drivers fail with it. */
    device->stages_transfers = !for_cpu && !info->integrated;
    device->workers =
        clt_smaller(clt_larger(info->compute_units, 1) * WORKERS_PER_CORE, MOST_WORKERS);
    return CLT_OK;
}

/* Describes device->id, which gets the name `prefix`:`number`, and refuses it if it is unusable. */
static clt_status take_device(clt_context *context, const char *prefix, unsigned number) {
    clt_device_info *info = &context->device;
    CLT_TRY(clt_cl_describe(info, context->opencl->id));
    snprintf(info->id, sizeof info->id, "%s:%u", prefix, number);
    if (info->unusable)
        return clt_fail(CLT_NO_DEVICE, "%s, %s, cannot be used: %s", info->id, info->name,
                        info->unusable);
    context->opencl->traits = clt_driver_traits(info);
    clt_log_driver_traits(info);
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
    CLT_TRY(take_device(context, "opencl", (unsigned)index));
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
    return take_device(context, "adopted", adopted++);
}

static clt_status create_buffers(clt_context *context) {
    clt_cl_device *device = context->opencl;
    cl_int code = CL_SUCCESS;
    device->fault_flag = clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR,
                                        sizeof device->signals, device->signals, &code);
    CLT_TRY(clt_cl_check_allocation(code, "clCreateBuffer"));
    if (device->dialect.for_cpu)
        device->scratch =
            clCreateBuffer(device->context, 0, device->workers * CLT_SCRATCH_BYTES, NULL, &code);
    return clt_cl_check_allocation(code, "clCreateBuffer");
}

/* Check mode saves cases of its own there. */
static clt_status choose_case_dir(clt_context *context) {
    const char *dir = getenv("CLT_CASE_DIR");
    if (!dir || !*dir || context->probe_policy >= CLT_REPORT_FAILED_KERNELS)
        return CLT_OK;
    context->opencl->case_dir = strdup(dir);
    return context->opencl->case_dir ? CLT_OK : clt_out_of_memory(strlen(dir));
}

static clt_status build_core_program(clt_context *context, clt_core_lister *list_core) {
    clt_variant variants[CLT_MOST_KERNELS_IN_PROGRAM];
    const clt_status status =
        clt_cl_build(context, variants, list_core(variants, &context->processor));
    /* Each kernel will be tried alone when it is needed, and rejected if it fails again. */
    if (status == CLT_DEVICE_ERROR && context->probe_policy == CLT_REPLACE_FAILED_KERNELS)
        return CLT_OK;
    CLT_TRY(status);
    /* These are the simplest kernels, so what limits them would limit the rest. */
    clt_cl_device *device = context->opencl;
    device->dialect.group_size = clt_cl_kernel_if_built(device, &variants[0])->group_size;
    context->processor.group_size = device->dialect.group_size;
    return CLT_OK;
}

clt_status clt_opencl_open(clt_context *context, clt_opencl_choice choice, clt_profile profile,
                           const char *cache_dir, clt_core_lister *list_core) {
    CLT_TRY(clt_opencl_available());
    clt_cl_device *device = calloc(1, sizeof *device);
    if (!device)
        return clt_out_of_memory(sizeof *device);
    pthread_mutex_init(&device->lock, NULL);
    context->opencl = device;
    context->device_lock = &device->lock;
    context->backend = &opencl_backend;

    CLT_TRY(choice.queue ? adopt(context, choice.queue) : open_listed(context, choice.index));
    device->cache_dir = clt_cache_dir(cache_dir);
    CLT_TRY(choose_case_dir(context));
    CLT_TRY(apply_profile(context, profile));
    CLT_TRY(create_buffers(context));
    CLT_TRY(build_core_program(context, list_core));
    if (!(device->traits & CLT_DRIVER_NEEDS_NO_FLUSH))
        clt_flusher_start(&device->flusher, device->queue);
    return CLT_OK;
}
