/* Stands in for host/opencl in a host-only build, which has the same functions and no devices. */
#include "backends/opencl/backend.h"

#include <cltensor/opencl.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

clt_status clt_opencl_available(void) {
    return clt_fail(CLT_NO_DEVICE, "this build of cltensor has no OpenCL backend");
}

clt_status clt_opencl_list(clt_device_info devices[CLT_MAX_OPENCL_DEVICES], size_t *count) {
    *count = 0;
    return CLT_OK;
}

clt_status clt_opencl_open(clt_context *context, clt_opencl_choice choice, clt_profile profile,
                           const char *cache_dir, clt_core_lister *list_core) {
    return clt_opencl_available();
}

clt_status clt_opencl_handles_of(clt_opencl_handles *handles, const clt_context *context) {
    return CLT_PUBLIC_CALL("opencl_handles_of", clt_opencl_available());
}

clt_status clt_opencl_sub_buffer(clt_opencl_region *region, clt_tensor *tensor) {
    return CLT_PUBLIC_CALL("opencl_sub_buffer", clt_opencl_available());
}

clt_status clt_opencl_root_buffer(clt_opencl_region *region, const clt_tensor *tensor) {
    return CLT_PUBLIC_CALL("opencl_root_buffer", clt_opencl_available());
}

clt_status clt_opencl_wrap(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                           const int64_t *sizes, const clt_opencl_memory *memory) {
    return CLT_PUBLIC_CALL("opencl_wrap", clt_opencl_available());
}

clt_status clt_opencl_wait_for(clt_context *context, size_t count,
                               struct _cl_event *const *events) {
    return CLT_PUBLIC_CALL("opencl_wait_for", clt_opencl_available());
}

clt_status clt_opencl_record_event(struct _cl_event **event, clt_context *context) {
    return CLT_PUBLIC_CALL("opencl_record_event", clt_opencl_available());
}

/* NOLINTEND(misc-unused-parameters) */
