/* Finds and describes OpenCL devices. */
#include "opencl/device.h"

#include <stdio.h>

enum { MOST_PLATFORMS = 16, MOST_TEXT = 1024 };

size_t clt_cl_find_devices(cl_device_id ids[CLT_MAX_OPENCL_DEVICES]) {
    /* PoCL's start-up is not safe from two threads at once. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    cl_uint count = 0;
    for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS; i++) {
        const cl_uint room = CLT_MAX_OPENCL_DEVICES - count;
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, ids + count, &found) ==
            CL_SUCCESS)
            count += found < room ? found : room;
    }
    pthread_mutex_unlock(&lock);
    return count;
}

uint64_t clt_cl_number(cl_device_id id, cl_device_info property) {
    uint64_t value = 0; /* little-endian, as the kernels' arguments also assume */
    return clGetDeviceInfo(id, property, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

static void describe_names(clt_device_info *info, cl_device_id id) {
    char name[MOST_TEXT] = "";
    char platform_name[MOST_TEXT] = "";
    char version[MOST_TEXT] = "";
    cl_platform_id platform = NULL;
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof version, version, NULL);
    if (clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ==
        CL_SUCCESS)
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
    snprintf(info->name, sizeof info->name, "%.127s", name);
    snprintf(info->driver, sizeof info->driver, "%.63s %.63s", platform_name, version);
}

void clt_cl_describe(clt_device_info *info, cl_device_id id, size_t index) {
    const cl_device_type type = clt_cl_number(id, CL_DEVICE_TYPE);
    const cl_device_fp_config single = clt_cl_number(id, CL_DEVICE_SINGLE_FP_CONFIG);
    const clt_device_kind kind = type & CL_DEVICE_TYPE_GPU   ? CLT_DEVICE_GPU
                                 : type & CL_DEVICE_TYPE_CPU ? CLT_DEVICE_CPU
                                                             : CLT_DEVICE_OTHER;
    *info = (clt_device_info){
        .kind = kind,
        .profile = kind == CLT_DEVICE_CPU ? CLT_PROFILE_CPU : CLT_PROFILE_GPU,
        .compute_units = (int)clt_cl_number(id, CL_DEVICE_MAX_COMPUTE_UNITS),
        .memory_bytes = clt_cl_number(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_buffer_bytes = clt_cl_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .alignment = clt_larger(128, (int64_t)clt_cl_number(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8),
        .float64 = clt_cl_number(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .denormals = (single & CL_FP_DENORM) != 0,
        .exact_division = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
    };
    snprintf(info->id, sizeof info->id, "opencl:%u", (unsigned)index);
    describe_names(info, id);
}

size_t clt_opencl_list(clt_device_info devices[CLT_MAX_OPENCL_DEVICES]) {
    cl_device_id ids[CLT_MAX_OPENCL_DEVICES];
    const size_t count = clt_cl_find_devices(ids);
    for (size_t i = 0; i < count; i++)
        clt_cl_describe(&devices[i], ids[i], i);
    return count;
}
