/* Runs a saved case again. */
#include "check/case.h"

#include <cltensor/check.h>

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static clt_status run_case(clt_context *context, const char *folder) {
    clt_case loaded = {0};
    clt_tensor_list results = {0};
    clt_status status = clt_set_case_dir(context, NULL);
    if (status == CLT_OK)
        status = clt_load_case(&loaded, context, folder);
    const bool loaded_whole = status == CLT_OK;
    if (loaded_whole)
        status = clt_call(&results, loaded.op, loaded.args, loaded.outs);
    clt_list_release(&results);
    clt_free_case(&loaded);
    const clt_stats stats = clt_context_stats(context);
    if (status == CLT_OK && (stats.fallbacks > 0 || stats.launches == 0))
        return clt_fail(CLT_NO_DEVICE, "replay: %s ran no kernel for this case%s",
                        context->device.id, stats.fallbacks ? ", since it has no float64" : "");
    return status == CLT_ZERO_DIVISION ||
                   (status == CLT_BAD_INDEX && stats.launches > 0 && loaded_whole)
               ? CLT_OK
               : status; /* the host found it too */
}

static bool is_case_of_probe(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/reproduce.c", folder);
    return access(path, F_OK) == 0;
}

clt_status clt_replay(const char *case_dir, const clt_context_options *options,
                      clt_device_info *device) {
    static const clt_kernel_choice choices[] = {CLT_KERNELS_SPECIALIZED, CLT_KERNELS_AUTO,
                                                CLT_KERNELS_REFERENCE};
    if (!case_dir)
        return clt_fail(CLT_BAD_ARGUMENT, "replay: case_dir is NULL");
    if (is_case_of_probe(case_dir))
        return clt_fail(CLT_BAD_FILE,
                        "replay: %s is the case of a probe, which has a kernel in place of a call; "
                        "its reproduce.c says how to run it",
                        case_dir);
    clt_context_options own = options ? *options : (clt_context_options){0};
    clt_profile saved = CLT_PROFILE_DEFAULT;
    CLT_TRY(clt_read_case_profile(&saved, case_dir));
    const char *from_environment = getenv("CLT_PROFILE");
    if (own.profile == CLT_PROFILE_DEFAULT && !(from_environment && *from_environment))
        own.profile = saved;
    own.check = true;
    clt_status status = CLT_OK;
    for (size_t i = 0; i < sizeof choices / sizeof *choices && status == CLT_OK; i++) {
        clt_context *context = NULL;
        own.kernels = choices[i];
        CLT_TRY(clt_context_create(&context, &own));
        if (device)
            *device = context->device;
        status = run_case(context, case_dir);
        clt_context_release(context);
    }
    return status;
}
