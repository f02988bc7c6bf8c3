/* Turns OpenCL's error codes into statuses and messages. */
#include "backends/opencl/device.h"

static const char *name_of(cl_int code) {
#define NAME(code) \
    case code:     \
        return #code;
    switch (code) {
        NAME(CL_DEVICE_NOT_AVAILABLE)
        NAME(CL_COMPILER_NOT_AVAILABLE)
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
        NAME(CL_OUT_OF_RESOURCES)
        NAME(CL_OUT_OF_HOST_MEMORY)
        NAME(CL_BUILD_PROGRAM_FAILURE)
        NAME(CL_MAP_FAILURE)
        NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET)
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        NAME(CL_INVALID_VALUE)
        NAME(CL_INVALID_DEVICE)
        NAME(CL_INVALID_CONTEXT)
        NAME(CL_INVALID_COMMAND_QUEUE)
        NAME(CL_INVALID_MEM_OBJECT)
        NAME(CL_INVALID_BUILD_OPTIONS)
        NAME(CL_INVALID_ARG_SIZE)
        NAME(CL_INVALID_WORK_GROUP_SIZE)
        NAME(CL_INVALID_EVENT_WAIT_LIST)
        NAME(CL_INVALID_OPERATION)
        NAME(CL_INVALID_BUFFER_SIZE)
    default:
        return "an OpenCL error";
    }
}

static clt_status fail_as(clt_status status, cl_int code, const char *call) {
    return clt_fail(status, "%s failed with %s (%d)", call, name_of(code), code);
}

clt_status clt_cl_failure(cl_int code, const char *call) {
    const bool memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
    return fail_as(memory ? CLT_OUT_OF_MEMORY : CLT_DEVICE_ERROR, code, call);
}

clt_status clt_cl_check_allocation(cl_int code, const char *call) {
    return code == CL_OUT_OF_RESOURCES ? fail_as(CLT_OUT_OF_MEMORY, code, call)
                                       : clt_cl_check(code, call);
}
