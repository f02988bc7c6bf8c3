/* Saves a failed probe for the driver's makers, who need nothing of ours to run it again: the
 * folder has the kernel's source, its buffers, and tools/reproduce.c. It holds none of the user's
 * tensors. */
#include "backends/opencl/compile/compile.h"
#include "backends/opencl/probe/trial.h"
#include "os/new_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The text of tools/reproduce.c. cmake/embed_kernels.cmake defines it. */
extern const char clt_reproducer_text[];

static clt_status save_file(const char *folder, const char *name, const void *data, size_t bytes) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    clt_new_file file;
    clt_status status = clt_new_file_open(&file, path);
    if (status == CLT_OK)
        status = clt_new_file_write(&file, data, bytes);
    if (status == CLT_OK)
        status = clt_new_file_close(&file);
    if (status == CLT_OK)
        status = clt_new_file_publish(&file);
    clt_new_file_discard(&file);
    return status;
}

static clt_status save_text(const char *folder, const char *name, const char *text) {
    return save_file(folder, name, text, strlen(text));
}

static clt_status save_buffer(const char *folder, int argument, const void *before,
                              const void *expected, const void *observed, size_t bytes) {
    static const char *const endings[] = {"before", "expected", "observed"};
    const void *const contents[] = {before, expected, observed};
    for (int i = 0; i < 3; i++) {
        char name[32];
        snprintf(name, sizeof name, "buffer%d.%s", argument, endings[i]);
        CLT_TRY(save_file(folder, name, contents[i], bytes));
    }
    return CLT_OK;
}

static clt_status save_arguments(const char *folder, const clt_trial *trial) {
    const int count = trial->kernel->variant.operand_count;
    for (int i = 0; i < count; i++) {
        const clt_probe_operand *operand = &trial->probe->operands[i];
        if (operand->memory)
            CLT_TRY(save_buffer(folder, i, operand->memory, trial->expected.memory[i],
                                trial->observed.memory[i], operand->bytes));
    }
    CLT_TRY(save_buffer(folder, count, &(cl_uint){0}, &trial->expected.flag, &trial->observed.flag,
                        sizeof(cl_uint)));
    return save_file(folder, "last_argument", &trial->last, trial->last_bytes);
}

static clt_status save_all(const char *folder, const clt_trial *trial, const char *report) {
    const clt_context *context = trial->probe->launch.context;
    const clt_cl_kernel *kernel = trial->kernel;
    char text[CLT_MESSAGE_BYTES + 1024];
    snprintf(text, sizeof text, "%s %d %zu %zu %zu\n%s\n", kernel->name,
             kernel->variant.operand_count + 1, trial->scratch_bytes, trial->work_items,
             kernel->group_size, clt_cl_build_options(context->opencl));
    CLT_TRY(save_text(folder, "launch.txt", text));
    snprintf(text, sizeof text,
             "Device: %s\nDriver: %s\nKernel: %s in kernel.cl, from %s of cltensor %s\n"
             "Finding: %s\nreproduce.c says how to run it again.\n",
             context->device.name, context->device.driver, kernel->name,
             kernel->variant.source->path, CLT_VERSION, report);
    CLT_TRY(save_text(folder, "report.txt", text));
    CLT_TRY(save_text(folder, "kernel.cl", kernel->source));
    CLT_TRY(save_text(folder, "reproduce.c", clt_reproducer_text));
    return save_arguments(folder, trial);
}

static clt_status make_folder(char folder[PATH_MAX], const char *dir, const char *kernel_name) {
    snprintf(folder, PATH_MAX, "%s/probe-%s-XXXXXX", dir, kernel_name);
    clt_make_folders_for(folder, 0777);
    return mkdtemp(folder) ? CLT_OK : clt_fail(CLT_IO_ERROR, "%s: %s", dir, strerror(errno));
}

void clt_save_trial(const clt_trial *trial, const char *dir) {
    char report[CLT_MESSAGE_BYTES];
    char folder[PATH_MAX];
    snprintf(report, sizeof report, "%s", clt_last_error());
    if (make_folder(folder, dir, trial->probe->launch.kernel->name) == CLT_OK &&
        save_all(folder, trial, report) == CLT_OK) {
        clt_set_error("%s; the case is in %s", report, folder);
        return;
    }
    char cause[CLT_MESSAGE_BYTES];
    snprintf(cause, sizeof cause, "%s", clt_last_error());
    clt_set_error("%s; the case could not be saved: %s", report, cause);
}
