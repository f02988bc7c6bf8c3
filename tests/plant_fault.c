/* Preloaded, this makes a device faulty by editing the source of its kernels. $PLANT_EDITS holds
 * old and new texts in turn, each ended by the character 0x1f. With $PLANT_NO_DENORMALS, the device
 * also says that it flushes denormals. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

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
    const char *setting = getenv("PLANT_EDITS");
    char *edits = strdup(setting ? setting : "");
    char *source = strdup(strings[0]);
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

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret) {
    const cl_int code = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                              param_value_size_ret);
    if (param_name == CL_DEVICE_SINGLE_FP_CONFIG && getenv("PLANT_NO_DENORMALS"))
        *(cl_device_fp_config *)param_value &= ~(cl_device_fp_config)CL_FP_DENORM;
    return code;
}
