/* Finds and describes OpenCL devices. */
#include "backends/opencl/device.h"
#include "core/fork.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    uint64_t shares_memory = 0;
    CLT_TRY(clt_cl_number(&units, id, CL_DEVICE_MAX_COMPUTE_UNITS));
    CLT_TRY(clt_cl_number(&info->memory_bytes, id, CL_DEVICE_GLOBAL_MEM_SIZE));
    CLT_TRY(clt_cl_number(&info->max_buffer_bytes, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    CLT_TRY(clt_cl_number(&alignment_bits, id, CL_DEVICE_MEM_BASE_ADDR_ALIGN));
    CLT_TRY(clt_cl_number(&single, id, CL_DEVICE_SINGLE_FP_CONFIG));
    CLT_TRY(clt_cl_number(&double_precision, id, CL_DEVICE_DOUBLE_FP_CONFIG));
    CLT_TRY(clt_cl_number(&shares_memory, id, CL_DEVICE_HOST_UNIFIED_MEMORY));
    info->integrated = info->kind == CLT_DEVICE_GPU && shares_memory;
    info->compute_units = (int)units;
    info->alignment = clt_larger(128, (int64_t)alignment_bits / 8);
    info->float64 = double_precision != 0;
    info->denormals = (single & CL_FP_DENORM) != 0;
    info->exact_division = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    return CLT_OK;
}

/* The version's form is "OpenCL C MAJOR.MINOR", and then anything. */
static clt_status compiles_1_2(bool *compiles, cl_device_id id) {
    static const char oldest[] = "OpenCL C 1.2";
    char version[MOST_TEXT] = "";
    const cl_int code =
        clGetDeviceInfo(id, CL_DEVICE_OPENCL_C_VERSION, sizeof version, version, NULL);
    *compiles = strverscmp(version, oldest) >= 0;
    /* OpenCL 1.0 does not have this property. */
    return code == CL_INVALID_VALUE ? CLT_OK : clt_cl_check(code, "clGetDeviceInfo");
}

clt_status clt_cl_has_extension(bool *has, cl_device_id id, const char *name) {
    size_t size = 0;
    CLT_TRY(CLT_CL(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS, 0, NULL, &size));
    char *extensions = calloc(size + 1, 1);
    if (!extensions)
        return clt_out_of_memory(size + 1);
    const clt_status status =
        CLT_CL(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS, size, extensions, NULL);
    *has = strstr(extensions, name) != NULL;
    free(extensions);
    return status;
}

/* They are optional in the embedded profile alone. */
static clt_status has_int64(bool *has, cl_device_id id) {
    char profile[MOST_TEXT] = "";
    CLT_TRY(CLT_CL(clGetDeviceInfo, id, CL_DEVICE_PROFILE, sizeof profile, profile, NULL));
    *has = strcmp(profile, "EMBEDDED_PROFILE") != 0;
    if (*has)
        return CLT_OK;
    return clt_cl_has_extension(has, id, "cles_khr_int64");
}

static clt_status find_why_unusable(const char **reason, cl_device_id id) {
    const uint64_t ieee_basics = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    uint64_t available = 0;
    uint64_t has_compiler = 0;
    uint64_t little_endian = 0;
    uint64_t argument_bytes = 0;
    uint64_t single = 0;
    bool language_is_recent = false;
    bool has_long = false;
    CLT_TRY(clt_cl_number(&available, id, CL_DEVICE_AVAILABLE));
    CLT_TRY(clt_cl_number(&has_compiler, id, CL_DEVICE_COMPILER_AVAILABLE));
    CLT_TRY(clt_cl_number(&little_endian, id, CL_DEVICE_ENDIAN_LITTLE));
    CLT_TRY(clt_cl_number(&argument_bytes, id, CL_DEVICE_MAX_PARAMETER_SIZE));
    CLT_TRY(clt_cl_number(&single, id, CL_DEVICE_SINGLE_FP_CONFIG));
    CLT_TRY(compiles_1_2(&language_is_recent, id));
    CLT_TRY(has_int64(&has_long, id));
    const struct {
        bool is_met;
        const char *otherwise;
    } needs[] = {
        {available, "its driver says that it is not available"},
        {has_compiler, "its driver has no compiler"},
        {language_is_recent, "its OpenCL C is older than 1.2"},
        {has_long, "it has no 64-bit integers"},
        {argument_bytes >= CLT_ARGUMENT_WORDS * sizeof(cl_ulong),
         "its kernels take fewer than 1024 bytes of arguments"},
        {little_endian, "it is big-endian"},
        {(single & ieee_basics) == ieee_basics,
         "its float32 lacks rounding to nearest, or infinities and NaNs"},
    };
    *reason = NULL;
    for (size_t i = 0; i < sizeof needs / sizeof *needs && !*reason; i++)
        *reason = needs[i].is_met ? NULL : needs[i].otherwise;
    return CLT_OK;
}

clt_status clt_cl_describe(clt_device_info *info, cl_device_id id) {
    *info = (clt_device_info){.kind = CLT_DEVICE_OTHER,
                              .profile = CLT_PROFILE_GPU,
                              .unusable = "its driver fails to describe it"};
    uint64_t type = 0;
    CLT_TRY(clt_cl_number(&type, id, CL_DEVICE_TYPE));
    if (type & CL_DEVICE_TYPE_GPU)
        info->kind = CLT_DEVICE_GPU;
    else if (type & CL_DEVICE_TYPE_CPU)
        info->kind = CLT_DEVICE_CPU;
    CLT_TRY(describe_names(info, id));
    if (clt_driver_traits(info) & CLT_DRIVER_IS_CLANG_ON_CPU)
        info->profile = CLT_PROFILE_CPU;
    CLT_TRY(describe_abilities(info, id));
    return find_why_unusable(&info->unusable, id);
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
