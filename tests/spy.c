/* Preloaded, this saves the source of each program in the folder $SPY_SOURCES. With
 * $SPY_KILLS_WRITER, it kills the process as it is about to publish a file. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static void save_source(const char *folder, const char *source) {
    char path[4096];
    snprintf(path, sizeof path, "%s/XXXXXX.cl", folder);
    FILE *file = fdopen(mkstemps(path, 3), "w");
    if (!file || fputs(source, file) < 0 || fclose(file) != 0)
        abort();
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                              const char **strings, const size_t *lengths,
                                              cl_int *errcode_ret) {
    const char *folder = getenv("SPY_SOURCES");
    if (folder)
        save_source(folder, strings[0]);
    return REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int rename(const char *from, const char *to) {
    if (getenv("SPY_KILLS_WRITER") && strstr(from, "/.cltensor-"))
        raise(SIGKILL);
    return REAL(rename)(from, to);
}
