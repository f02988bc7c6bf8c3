/* The layer's OpenCL: every function that the library calls, as tests/cli/test_embedding.py checks.
 * Parameters are named by position. */
#define CL_TARGET_OPENCL_VERSION 120

#include "layer.h"

#include <CL/cl.h>
#include <dlfcn.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define CALL_DRIVER(result, name, arguments)                        \
    static __typeof__(&name) real;                                  \
    driver_depth++;                                                 \
    real = real ? real : (__typeof__(real))dlsym(RTLD_NEXT, #name); \
    const __typeof__(name arguments) result = real arguments;       \
    driver_depth--

static void count(long change) {
    if (is_watched())
        handles_held += change;
}

/* `gained` is the number of handles that the caller then owns. */
#define RETURNS_CODE(name, parameters, arguments, gained) \
    EXPORTED cl_int name parameters {                     \
        if (strikes(ONE_CALL, #name))                     \
            return CL_OUT_OF_RESOURCES;                   \
        CALL_DRIVER(code, name, arguments);               \
        count(code == CL_SUCCESS ? (gained) : 0);         \
        return code;                                      \
    }

static void *refuse(cl_int *code, cl_int error) {
    if (code)
        *code = error;
    return NULL;
}

#define CREATES(type, name, parameters, arguments, needs_device_memory) \
    EXPORTED type name parameters {                                     \
        if (strikes(ONE_CALL, #name))                                   \
            return refuse(code, CL_OUT_OF_RESOURCES);                   \
        if ((needs_device_memory) && strikes(DEVICE_FULL, #name))       \
            return refuse(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);      \
        CALL_DRIVER(made, name, arguments);                             \
        count(made != NULL);                                            \
        return made;                                                    \
    }

#define RELEASES(name, type)               \
    EXPORTED cl_int name(type object) {    \
        CALL_DRIVER(code, name, (object)); \
        count(-1);                         \
        return code;                       \
    }

#define RETAINS(name, type) RETURNS_CODE(name, (type a), (a), 1)
#define TELLS(name, type) \
    RETURNS_CODE(name, (type a, cl_uint b, size_t c, void *d, size_t *e), (a, b, c, d, e), 0)

#define LIST(...) __VA_ARGS__
#define ENQUEUES(name, parameters, arguments, gained)                                            \
    RETURNS_CODE(name,                                                                           \
                 (cl_command_queue queue, LIST parameters cl_uint waits, const cl_event *events, \
                  cl_event *event),                                                              \
                 (queue, LIST arguments waits, events, event), (gained) + (event != NULL))

/* clang-format off */
RELEASES(clReleaseContext, cl_context)
RELEASES(clReleaseCommandQueue, cl_command_queue)
RELEASES(clReleaseMemObject, cl_mem)
RELEASES(clReleaseProgram, cl_program)
RELEASES(clReleaseKernel, cl_kernel)
RELEASES(clReleaseEvent, cl_event)
RETAINS(clRetainContext, cl_context)
RETAINS(clRetainCommandQueue, cl_command_queue)
RETAINS(clRetainMemObject, cl_mem)
TELLS(clGetPlatformInfo, cl_platform_id)
TELLS(clGetDeviceInfo, cl_device_id)
TELLS(clGetCommandQueueInfo, cl_command_queue)
TELLS(clGetMemObjectInfo, cl_mem)
TELLS(clGetProgramInfo, cl_program)
TELLS(clGetEventInfo, cl_event)
TELLS(clGetEventProfilingInfo, cl_event)

typedef void CL_CALLBACK on_error(const char *, const void *, size_t, void *);
typedef void CL_CALLBACK on_built(cl_program, void *);
typedef void CL_CALLBACK on_destroyed(cl_mem, void *);

RETURNS_CODE(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c), 0)
RETURNS_CODE(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e),
             (a, b, c, d, e), 0)
RETURNS_CODE(clBuildProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, on_built *e, void *f),
             (a, b, c, d, e, f), 0)
RETURNS_CODE(clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f),
             (a, b, c, d, e, f), 0)
RETURNS_CODE(clGetKernelWorkGroupInfo, (cl_kernel a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f),
             (a, b, c, d, e, f), 0)
RETURNS_CODE(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d), 0)
RETURNS_CODE(clSetMemObjectDestructorCallback, (cl_mem a, on_destroyed *b, void *c), (a, b, c), 0)
RETURNS_CODE(clWaitForEvents, (cl_uint a, const cl_event *b), (a, b), 0)
RETURNS_CODE(clFlush, (cl_command_queue a), (a), 0)
RETURNS_CODE(clFinish, (cl_command_queue a), (a), 0)

CREATES(cl_context, clCreateContext,
        (const cl_context_properties *a, cl_uint b, const cl_device_id *c, on_error *d, void *e, cl_int *code),
        (a, b, c, d, e, code), false)
CREATES(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_bitfield c, cl_int *code),
        (a, b, c, code), false)
CREATES(cl_mem, clCreateBuffer, (cl_context a, cl_bitfield b, size_t c, void *d, cl_int *code),
        (a, b, c, d, code), true)
CREATES(cl_mem, clCreateSubBuffer, (cl_mem a, cl_bitfield b, cl_uint c, const void *d, cl_int *code),
        (a, b, c, d, code), false)
CREATES(cl_program, clCreateProgramWithSource, (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *code),
        (a, b, c, d, code), false)
CREATES(cl_program, clCreateProgramWithBinary,
        (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d, const unsigned char **e, cl_int *f, cl_int *code),
        (a, b, c, d, e, f, code), false)
CREATES(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *code), (a, b, code), false)
CREATES(void *, clEnqueueMapBuffer,
        (cl_command_queue a, cl_mem b, cl_bool c, cl_bitfield d, size_t e, size_t f, cl_uint g, const cl_event *h, cl_event *i, cl_int *code),
        (a, b, c, d, e, f, g, h, i, code), false)

ENQUEUES(clEnqueueReadBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, void *e,), (a, b, c, d, e,), 0)
ENQUEUES(clEnqueueWriteBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, const void *e,), (a, b, c, d, e,), 0)
ENQUEUES(clEnqueueCopyBuffer, (cl_mem a, cl_mem b, size_t c, size_t d, size_t e,), (a, b, c, d, e,), 0)
ENQUEUES(clEnqueueMigrateMemObjects, (cl_uint a, const cl_mem *b, cl_bitfield c,), (a, b, c,), 0)
ENQUEUES(clEnqueueUnmapMemObject, (cl_mem a, void *b,), (a, b,), -1)
ENQUEUES(clEnqueueMarkerWithWaitList, (), (), 0)
ENQUEUES(clEnqueueBarrierWithWaitList, (), (), 0)
/* clang-format on */

static cl_int pretend_to_enqueue(cl_command_queue queue, cl_event *event) {
    if (!event)
        return CL_SUCCESS;
    cl_context context = NULL;
    driver_depth++;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    *event = clCreateUserEvent(context, NULL);
    clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
    driver_depth--;
    count(1);
    return CL_SUCCESS;
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel a, cl_uint b,
                                       const size_t *c, const size_t *d, const size_t *e,
                                       cl_uint waits, const cl_event *events, cl_event *event) {
    if (strikes(ONE_CALL, "clEnqueueNDRangeKernel"))
        return CL_OUT_OF_RESOURCES;
    if (strikes(ONE_KERNEL, "a kernel"))
        return pretend_to_enqueue(queue, event);
    CALL_DRIVER(code, clEnqueueNDRangeKernel, (queue, a, b, c, d, e, waits, events, event));
    count(code == CL_SUCCESS && event);
    return code;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
