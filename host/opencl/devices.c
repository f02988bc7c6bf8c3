/* Finds and describes OpenCL devices. */
#include "core/fork.h"
#include "opencl/device.h"

#include <stdio.h>

enum { MOST_PLATFORMS = 16, MOST_TEXT = 1024 };

clt_status clt_opencl_available(void) {
    return clt_drivers_are_inherited() ? clt_inherited_drivers_error() : CLT_OK;
}

/* A platform that has no devices or is broken hides no other's. Lack of memory is an error, since
 * a passing fault must not renumber the devices. */
static clt_status check_search(cl_int code, const char *call) {
    return code == CL_OUT_OF_HOST_MEMORY ? clt_cl_failure(code, call) : CLT_OK;
}

static clt_status search_platforms(cl_device_id ids[CLT_MAX_OPENCL_DEVICES], size_t *count) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    cl_int code = clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count);
    if (code != CL_SUCCESS)
        return check_search(code, "clGetPlatformIDs");
    for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS; i++) {
        const cl_uint room = CLT_MAX_OPENCL_DEVICES - *count;
        cl_uint found = 0;
        code = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, ids + *count, &found);
        CLT_TRY(check_search(code, "clGetDeviceIDs"));
        *count += code != CL_SUCCESS ? 0 : found < room ? found : room;
    }
    return CLT_OK;
}

clt_status clt_cl_find_devices(cl_device_id ids[CLT_MAX_OPENCL_DEVICES], size_t *count) {
    /* PoCL's start-up is not safe from two threads at once. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    *count = 0;
    if (clt_drivers_are_inherited())
        return CLT_OK;
    CLT_TRY(clt_note_drivers_started());
    pthread_mutex_lock(&lock);
    const clt_status status = search_platforms(ids, count);
    pthread_mutex_unlock(&lock);
    return status;
}

clt_status clt_cl_number(uint64_t *value, cl_device_id id, cl_device_info property) {
    *value = 0; /* little-endian, as the kernels' arguments also assume */
    const cl_int code = clGetDeviceInfo(id, property, sizeof *value, value, NULL);
    /* A driver may not know a property that is optional, or was deprecated. */
    return code == CL_INVALID_VALUE ? CLT_OK : clt_cl_check(code, "clGetDeviceInfo");
}

static clt_status describe_names(clt_device_info *info, cl_device_id id) {
    char name[MOST_TEXT] = "";
    char version[MOST_TEXT] = "";
    cl_platform_id platform = NULL;
    CLT_TRY(CLT_CL(clGetDeviceInfo, id, CL_DEVICE_NAME, sizeof name, name, NULL));
    snprintf(info->name, sizeof info->name, "%.127s", name);
    CLT_TRY(CLT_CL(clGetDeviceInfo, id, CL_DRIVER_VERSION, sizeof version, version, NULL));
    CLT_TRY(
        CLT_CL(clGetDeviceInfo, id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
    CLT_TRY(CLT_CL(clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    snprintf(info->driver, sizeof info->driver, "%.63s %.63s", name, version);
    return CLT_OK;
}

static clt_status describe_abilities(clt_device_info *info, cl_device_id id) {
    uint64_t units = 0;
    uint64_t alignment_bits = 0;
    uint64_t single = 0;
    uint64_t double_precision = 0;
    CLT_TRY(clt_cl_number(&units, id, CL_DEVICE_MAX_COMPUTE_UNITS));
    CLT_TRY(clt_cl_number(&info->memory_bytes, id, CL_DEVICE_GLOBAL_MEM_SIZE));
    CLT_TRY(clt_cl_number(&info->max_buffer_bytes, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    CLT_TRY(clt_cl_number(&alignment_bits, id, CL_DEVICE_MEM_BASE_ADDR_ALIGN));
    CLT_TRY(clt_cl_number(&single, id, CL_DEVICE_SINGLE_FP_CONFIG));
    CLT_TRY(clt_cl_number(&double_precision, id, CL_DEVICE_DOUBLE_FP_CONFIG));
    info->compute_units = (int)units;
    info->alignment = clt_larger(128, (int64_t)alignment_bits / 8);
    info->float64 = double_precision != 0;
    info->denormals = (single & CL_FP_DENORM) != 0;
    info->exact_division = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    return CLT_OK;
}

clt_status clt_cl_describe(clt_device_info *info, cl_device_id id) {
    *info = (clt_device_info){.kind = CLT_DEVICE_OTHER, .profile = CLT_PROFILE_GPU};
    uint64_t type = 0;
    CLT_TRY(clt_cl_number(&type, id, CL_DEVICE_TYPE));
    if (type & CL_DEVICE_TYPE_GPU) {
        info->kind = CLT_DEVICE_GPU;
    } else if (type & CL_DEVICE_TYPE_CPU) {
        info->kind = CLT_DEVICE_CPU;
        info->profile = CLT_PROFILE_CPU;
    }
    CLT_TRY(describe_names(info, id));
    return describe_abilities(info, id);
}

clt_status clt_opencl_list(clt_device_info devices[CLT_MAX_OPENCL_DEVICES], size_t *count) {
    cl_device_id ids[CLT_MAX_OPENCL_DEVICES];
    CLT_TRY(clt_cl_find_devices(ids, count));
    for (size_t i = 0; i < *count; i++) {
        if (clt_cl_describe(&devices[i], ids[i]) == CLT_OUT_OF_MEMORY)
            return CLT_OUT_OF_MEMORY;
        snprintf(devices[i].id, sizeof devices[i].id, "opencl:%u", (unsigned)i);
    }
    return CLT_OK;
}
