/* Preloaded, this makes a device faulty.
 *
 *   PLANT_EDITS         old and new texts in turn, each ended by the character 0x1f, which edit the
 *                       source of every program
 *   PLANT_PROLOGUE      text to put before the source
 *   PLANT_OPTIONS       options to add to every build
 *   PLANT_REFUSED_GRID  the driver refuses to launch a grid of at least this many work-items
 *   PLANT_NO_DENORMALS  the device says that it flushes denormals */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static const char *setting(const char *name) {
    const char *text = getenv(name);
    return text ? text : "";
}

static char *join(const char *first, char separator, const char *second) {
    char *joined = NULL;
    if (asprintf(&joined, "%s%c%s", first, separator, second) < 0)
        abort();
    return joined;
}

/* Frees text. */
static char *replace_all(char *text, const char *old, const char *new) {
    char *edited = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&edited, &length);
    const char *rest = text;
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        fprintf(out, "%.*s%s", (int)(found - rest), rest, new);
    fputs(rest, out);
    fclose(out);
    free(text);
    return edited;
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                              const char **strings, const size_t *lengths,
                                              cl_int *errcode_ret) {
    char *edits = strdup(setting("PLANT_EDITS"));
    char *source = join(setting("PLANT_PROLOGUE"), '\n', strings[0]);
    for (char *rest = edits; *rest;) {
        const char *old = strsep(&rest, "\x1f");
        source = replace_all(source, old, strsep(&rest, "\x1f"));
    }
    cl_program program = REAL(clCreateProgramWithSource)(context, count, (const char **)&source,
                                                         lengths, errcode_ret);
    free(source);
    free(edits);
    return program;
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint num_devices,
                               const cl_device_id *device_list, const char *options,
                               void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data) {
    char *all = join(options, ' ', setting("PLANT_OPTIONS"));
    const cl_int code =
        REAL(clBuildProgram)(program, num_devices, device_list, all, pfn_notify, user_data);
    free(all);
    return code;
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                                       cl_uint work_dim, const size_t *global_work_offset,
                                       const size_t *global_work_size,
                                       const size_t *local_work_size,
                                       cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event) {
    const char *refused = getenv("PLANT_REFUSED_GRID");
    if (refused && *global_work_size >= strtoull(refused, NULL, 10))
        return CL_OUT_OF_RESOURCES;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret) {
    const cl_int code = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                              param_value_size_ret);
    if (param_name == CL_DEVICE_SINGLE_FP_CONFIG && getenv("PLANT_NO_DENORMALS"))
        *(cl_device_fp_config *)param_value &= ~(cl_device_fp_config)CL_FP_DENORM;
    return code;
}
