/* Preloaded, this makes the first OpenCL device behave as other drivers and devices do.
 *
 *   IMITATE_PLATFORM       the platform's name
 *   IMITATE_DEVICES        devices, separated by ';', that are all the real one underneath. Each is
 *                          a list of PROPERTY=VALUE, separated by ',', where PROPERTY is the number
 *                          of a cl_device_info. Local memory's size is enforced
 *   IMITATE_KERNEL_LIMIT   each kernel's own limit on its group's size, which is enforced
 *   IMITATE_LIMITED_TEXT   the limit is only for programs whose source holds this text
 *   IMITATE_MEMORY_BYTES   beyond this, clCreateBuffer fails with CL_OUT_OF_RESOURCES
 *   IMITATE_HOLDING        kernels wait for a flush, or for a call that blocks
 *
 * A test reads the imitated_* counters. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define EXPORTED __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

enum { MOST_DEVICES = 8, MOST_TEXT = 1024 };

EXPORTED _Atomic long imitated_flushes, imitated_held_kernels, imitated_refused_buffers,
    imitated_kernel_events;

/* An imitated device's id is the address of its place here. */
static char devices[MOST_DEVICES];
static cl_device_id real_device;
static int opened; /* the number of the device that has a context */

static size_t setting(const char *name, size_t usual) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 0) : usual;
}

static int number_of(cl_device_id device) {
    const size_t place = (size_t)((char *)device - devices);
    return place < MOST_DEVICES ? (int)place : opened;
}

/* Copies the property's imitated value, if it has one. */
static bool find_property(char value[MOST_TEXT], int device, cl_device_info property) {
    const char *all = getenv("IMITATE_DEVICES");
    char *copy = strdup(all ? all : "");
    char *rest = copy;
    char *list = strsep(&rest, ";");
    for (int i = 0; i < device; i++)
        list = strsep(&rest, ";");
    bool found = false;
    for (char *entry; !found && (entry = strsep(&list, ",")) && *entry;) {
        found = strtoul(strsep(&entry, "="), NULL, 0) == property;
        if (found)
            stpncpy(value, entry, MOST_TEXT - 1);
    }
    free(copy);
    return found;
}

static cl_int answer_text(const char *text, size_t room, void *answer, size_t *size) {
    if (size)
        *size = strlen(text) + 1;
    if (answer && room <= strlen(text))
        return CL_INVALID_VALUE;
    if (answer)
        memcpy(answer, text, strlen(text) + 1);
    return CL_SUCCESS;
}

EXPORTED cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    const cl_int code = REAL(clGetPlatformIDs)(room, platforms, count);
    for (cl_uint i = 0; code == CL_SUCCESS && i < *count; i++) {
        if (REAL(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_ALL, 1, &real_device, NULL) ==
            CL_SUCCESS) {
            platforms[0] = platforms[i];
            *count = 1;
        }
    }
    return code;
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info property, size_t room,
                                  void *answer, size_t *size) {
    const char *name = getenv("IMITATE_PLATFORM");
    if (name && property == CL_PLATFORM_NAME)
        return answer_text(name, room, answer, size);
    return REAL(clGetPlatformInfo)(platform, property, room, answer, size);
}

EXPORTED cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                               cl_device_id *ids, cl_uint *count) {
    (void)platform;
    (void)type;
    *count = 1;
    for (const char *text = getenv("IMITATE_DEVICES"); text && *text; text++)
        *count += *text == ';';
    for (cl_uint i = 0; i < *count && i < room; i++)
        ids[i] = (cl_device_id)&devices[i];
    return CL_SUCCESS;
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info property, size_t room,
                                void *answer, size_t *size) {
    char value[MOST_TEXT] = "";
    const bool is_imitated = find_property(value, number_of(device), property);
    if (is_imitated && !isdigit((unsigned char)*value))
        return answer_text(value, room, answer, size);
    size_t real_size = 0;
    const cl_int code = REAL(clGetDeviceInfo)(real_device, property, room, answer, &real_size);
    if (size)
        *size = real_size;
    if (is_imitated && code == CL_SUCCESS && answer) {
        const cl_ulong number = strtoull(value, NULL, 0);
        memcpy(answer, &number, real_size < sizeof number ? real_size : sizeof number);
    }
    return code;
}

typedef void CL_CALLBACK on_error(const char *, const void *, size_t, void *);
typedef void CL_CALLBACK on_built(cl_program, void *);

EXPORTED cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                                    const cl_device_id *ids, on_error *callback, void *data,
                                    cl_int *code) {
    opened = number_of(*ids);
    return REAL(clCreateContext)(properties, count, &real_device, callback, data, code);
}

EXPORTED cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                               cl_command_queue_properties properties,
                                               cl_int *code) {
    (void)device;
    return REAL(clCreateCommandQueue)(context, real_device, properties, code);
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                               const char *options, on_built *callback, void *data) {
    (void)ids;
    return REAL(clBuildProgram)(program, count, &real_device, options, callback, data);
}

EXPORTED cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                      cl_program_build_info property, size_t room, void *answer,
                                      size_t *size) {
    (void)device;
    return REAL(clGetProgramBuildInfo)(program, real_device, property, room, answer, size);
}

static bool source_holds(cl_kernel kernel, const char *text) {
    cl_program program = NULL;
    size_t size = 0;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    const bool holds = strstr(source, text) != NULL;
    free(source);
    return holds;
}

static size_t group_limit(cl_kernel kernel) {
    const char *text = getenv("IMITATE_LIMITED_TEXT");
    return text && !source_holds(kernel, text) ? SIZE_MAX
                                               : setting("IMITATE_KERNEL_LIMIT", SIZE_MAX);
}

EXPORTED cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_work_group_info property, size_t room,
                                         void *answer, size_t *size) {
    (void)device;
    const cl_int code =
        REAL(clGetKernelWorkGroupInfo)(kernel, real_device, property, room, answer, size);
    if (property == CL_KERNEL_WORK_GROUP_SIZE && group_limit(kernel) != SIZE_MAX)
        *(size_t *)answer = group_limit(kernel);
    return code;
}

static _Atomic size_t bytes_in_buffers;

static void CL_CALLBACK on_buffer_freed(cl_mem buffer, void *bytes) {
    (void)buffer;
    bytes_in_buffers -= (size_t)bytes;
}

/* PoCL 7 tells of a freed buffer from a thread of its own, so the count may be a moment behind. */
static bool has_room(size_t bytes) {
    const size_t limit = setting("IMITATE_MEMORY_BYTES", SIZE_MAX);
    for (int wait = 0; wait < 100 && bytes_in_buffers + bytes > limit; wait++)
        usleep(1000);
    return bytes_in_buffers + bytes <= limit;
}

EXPORTED cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *memory,
                               cl_int *code) {
    if (!has_room(bytes)) {
        imitated_refused_buffers++;
        *code = CL_OUT_OF_RESOURCES;
        return NULL;
    }
    cl_mem buffer = REAL(clCreateBuffer)(context, flags, bytes, memory, code);
    bytes_in_buffers += bytes;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    clSetMemObjectDestructorCallback(buffer, on_buffer_freed, (void *)bytes);
    return buffer;
}

/* Held kernels wait for this event. */
static cl_event gate;
static pthread_mutex_t gate_lock = PTHREAD_MUTEX_INITIALIZER;

static void open_gate(void) {
    pthread_mutex_lock(&gate_lock);
    if (gate) {
        clSetUserEventStatus(gate, CL_COMPLETE);
        clReleaseEvent(gate);
    }
    gate = NULL;
    imitated_held_kernels = 0;
    pthread_mutex_unlock(&gate_lock);
}

static cl_int check_resources(cl_kernel kernel, size_t group_size) {
    cl_ulong needed = 0;
    cl_ulong offered = 0;
    size_t device_limit = 0;
    size_t by_dimension[3] = {0};
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed, &needed, NULL);
    clGetDeviceInfo(NULL, CL_DEVICE_LOCAL_MEM_SIZE, sizeof offered, &offered, NULL);
    clGetDeviceInfo(NULL, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof device_limit, &device_limit, NULL);
    clGetDeviceInfo(NULL, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof by_dimension, by_dimension, NULL);
    if (group_size > group_limit(kernel) || group_size > device_limit)
        return CL_INVALID_WORK_GROUP_SIZE;
    if (group_size > by_dimension[0])
        return CL_INVALID_WORK_ITEM_SIZE;
    return needed > offered ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                       const size_t *offset, const size_t *items,
                                       const size_t *group_size, cl_uint waits,
                                       const cl_event *events, cl_event *event) {
    cl_int code = check_resources(kernel, *group_size);
    if (code != CL_SUCCESS)
        return code;
    imitated_kernel_events += event != NULL;
    pthread_mutex_lock(&gate_lock);
    if (getenv("IMITATE_HOLDING")) {
        cl_context context = NULL;
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
        gate = gate ? gate : clCreateUserEvent(context, NULL);
        waits = 1;
        events = &gate;
        imitated_held_kernels++;
    }
    code = REAL(clEnqueueNDRangeKernel)(queue, kernel, dims, offset, items, group_size, waits,
                                        events, event);
    pthread_mutex_unlock(&gate_lock);
    return code;
}

EXPORTED cl_int clFlush(cl_command_queue queue) {
    imitated_flushes++;
    open_gate();
    return REAL(clFlush)(queue);
}

#define BLOCKS(name, parameters, arguments) \
    EXPORTED cl_int name parameters {       \
        open_gate();                        \
        return REAL(name) arguments;        \
    }

/* Its parameter c says whether it blocks. */
#define TRANSFERS(name, parameters, arguments) \
    EXPORTED cl_int name parameters {          \
        if (c)                                 \
            open_gate();                       \
        return REAL(name) arguments;           \
    }

/* clang-format off */
BLOCKS(clFinish, (cl_command_queue a), (a))
BLOCKS(clWaitForEvents, (cl_uint a, const cl_event *b), (a, b))
TRANSFERS(clEnqueueReadBuffer,
       (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, cl_uint g, const cl_event *h, cl_event *i),
       (a, b, c, d, e, f, g, h, i))
TRANSFERS(clEnqueueWriteBuffer,
       (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void *f, cl_uint g, const cl_event *h, cl_event *i),
       (a, b, c, d, e, f, g, h, i))
/* clang-format on */

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
