#include "backends/opencl/compile/compile.h"

#include <stdlib.h>

const char *clt_cl_build_options(const clt_cl_device *device) {
    /* -w, because some drivers print their count of warnings to the process's stderr. */
    return device->offers_exact_division ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                         : "-cl-std=CL1.2 -w";
}

static cl_int build(const clt_cl_device *device, cl_program program) {
    return clBuildProgram(program, 1, &device->id, clt_cl_build_options(device), NULL, NULL);
}

/* NULL if the driver refuses it. */
static cl_program from_binary(const clt_cl_device *device, const unsigned char *binary,
                              size_t size) {
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, NULL);
    if (program && build(device, program) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

static clt_status fail_with_log(const clt_cl_device *device, cl_program program) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    clt_set_error("the driver cannot compile a kernel: %s", log ? log : "");
    free(log);
    return CLT_DEVICE_ERROR;
}

static clt_status from_source(cl_program *program, const clt_cl_device *device,
                              const char *source) {
    cl_int code = CL_SUCCESS;
    *program = clCreateProgramWithSource(device->context, 1, &source, NULL, &code);
    CLT_TRY(clt_cl_check(code, "clCreateProgramWithSource"));
    code = build(device, *program);
    return code == CL_BUILD_PROGRAM_FAILURE ? fail_with_log(device, *program)
                                            : clt_cl_check(code, "clBuildProgram");
}

static bool load(clt_cl_program *program, const clt_cl_device *device) {
    clt_cache_entry *entry = &program->entry;
    if (clt_cache_load(entry, program->path))
        program->handle = from_binary(device, entry->binary, entry->binary_bytes);
    if (!program->handle)
        clt_free_cache_entry(entry);
    return program->handle != NULL;
}

/* Returns false if there is none. An adopted cl_context may have several devices, and only ours has
 * a binary. */
static bool fetch_binary(clt_cache_entry *entry, cl_program program) {
    size_t sizes[CLT_MAX_OPENCL_DEVICES] = {0};
    unsigned char *binaries[CLT_MAX_OPENCL_DEVICES] = {0};
    size_t filled = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &filled) !=
        CL_SUCCESS)
        return false;
    size_t own = 0;
    while (own + 1 < CLT_MAX_OPENCL_DEVICES && sizes[own] == 0)
        own++;
    entry->binary_bytes = sizes[own];
    entry->binary = binaries[own] = sizes[own] ? malloc(sizes[own]) : NULL;
    return entry->binary &&
           clGetProgramInfo(program, CL_PROGRAM_BINARIES, filled / sizeof *sizes * sizeof *binaries,
                            binaries, NULL) == CL_SUCCESS;
}

static void store(clt_cl_program *program) {
    if (fetch_binary(&program->entry, program->handle) &&
        clt_cache_store(&program->entry, program->path))
        return;
    free(program->path);
    program->path = NULL;
}

clt_status clt_cl_compile(clt_cl_program *program, clt_context *context, const char *source) {
    const clt_cl_device *device = context->opencl;
    const double start = clt_seconds_now();
    const char *const key[] = {context->device.name, context->device.driver,
                               clt_cl_build_options(device), source};
    *program = (clt_cl_program){0};
    if (device->cache_dir)
        program->path = clt_cache_path(device->cache_dir, key, sizeof key / sizeof *key);
    if (program->path && load(program, device)) {
        clt_count(&context->counters.cache_hits, 1);
        clt_write_log("%s: cache hit, in %.1f ms: %s", context->device.id,
                      (clt_seconds_now() - start) * 1e3, program->path);
        return CLT_OK;
    }
    const clt_status status = from_source(&program->handle, device, source);
    if (status == CLT_OK && program->path)
        store(program);
    clt_count(&context->counters.compiles, 1);
    clt_write_log("%s: %s, in %.1f ms", context->device.id,
                  status == CLT_OK ? "compiled a program" : "a compile failed",
                  (clt_seconds_now() - start) * 1e3);
    return status;
}

void clt_cl_release_program(clt_cl_program *program) {
    if (program->handle)
        clReleaseProgram(program->handle);
    clt_free_cache_entry(&program->entry);
    free(program->path);
}
