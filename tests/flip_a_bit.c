/* Preloaded, this makes a device look faulty: each read gets its last float32 one ULP wrong. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>

__attribute__((visibility("default"))) cl_int
clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                    size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                    const cl_event *event_wait_list, cl_event *event) {
    __typeof__(&clEnqueueReadBuffer) real = dlsym(RTLD_NEXT, "clEnqueueReadBuffer");
    const cl_int code = real(command_queue, buffer, blocking_read, offset, size, ptr,
                             num_events_in_wait_list, event_wait_list, event);
    ((unsigned char *)ptr)[size - sizeof(float)] ^= 1;
    return code;
}
