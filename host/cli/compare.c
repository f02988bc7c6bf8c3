/* cltensor compare: runs one op on a device and on the host, and reports where they differ. */
#include "cli.h"

#include <stdlib.h>

/* The call and its results, on the device or on the host. */
typedef struct {
    clt_context *context;
    op_call call;
    clt_tensor_list results;
} side;

static int report(const command_line *line, const side *device, const side *host) {
    const clt_device_info *device_info = clt_context_device(device->context);
    const clt_device_info *host_info = clt_context_device(host->context);
    json_t *results = line->json ? json_array() : NULL;
    if (!line->json)
        printf("%s on %s against %s\n", line->words[0], device_text(device_info).text,
               device_text(host_info).text);
    bool agree = true;
    for (size_t i = 0; i < host->results.count; i++) {
        const clt_tensor *expected = host->results.items[i];
        clt_comparison comparison;
        if (!succeeded(clt_compare(&comparison, device->results.items[i], expected, NULL))) {
            json_decref(results);
            return EXIT_ERROR;
        }
        agree &= comparison.agree;
        if (line->json)
            json_array_append_new(results, comparison_json(&comparison, "device", "host"));
        else
            printf("result %zu, %s\n", i,
                   clt_describe_comparison(&comparison, "device", "host").text);
    }
    if (!line->json) {
        print_missing_features("This device has ", device_info);
        puts(agree ? "The device and the host agree." : "The device and the host differ.");
    } else if (!print_json(json_pack("{s:s, s:b, s:o, s:o, s:o, s:o}", "op", line->words[0],
                                     "agree", agree, "device", device_json(device_info), "host",
                                     device_json(host_info), "results", results, "stats",
                                     stats_json(device->context)))) {
        return EXIT_ERROR;
    }
    return agree ? EXIT_AGREED : EXIT_DIFFERED;
}

static bool open_device(side *device, const char *name) {
    const char *from_environment = getenv("CLT_DEVICE");
    if (!name)
        name = from_environment && *from_environment ? from_environment : "opencl";
    const clt_context_options options = {.device = name, .skip_probes = true};
    if (!succeeded(clt_context_create(&device->context, &options)))
        return false;
    if (clt_context_device(device->context)->kind == CLT_DEVICE_HOST)
        return fail("compare needs an OpenCL device, but '%s' is the host; try --device opencl",
                    name);
    return true;
}

static bool run_on_device(side *device, const op_call *call) {
    const char *id = clt_context_device(device->context)->id;
    if (!copy_call(&device->call, call, device->context))
        return false;
    if (clt_call(&device->results, call->op, device->call.args, NULL) != CLT_OK)
        return fail("the host ran the op, but %s did not: %s", id, clt_last_error());
    if (clt_context_stats(device->context).fallbacks > 0)
        return fail("%s has no float64, so the op ran on the host and there is nothing to compare",
                    id);
    return true;
}

static void close_side(side *closing) {
    clt_list_release(&closing->results);
    free_call(&closing->call);
    clt_context_release(closing->context);
}

int compare_command(const command_line *line) {
    unsetenv("CLT_CHECK"); /* Check mode would fail the call before it could be compared here. */
    side device = {0};
    side host = {0};
    const bool ran =
        open_device(&device, line->device) &&
        succeeded(clt_context_create(&host.context, &(clt_context_options){.device = "host"})) &&
        parse_call(&host.call, host.context, line->word_count, line->words, line->seed) &&
        succeeded(clt_call(&host.results, host.call.op, host.call.args, NULL)) &&
        run_on_device(&device, &host.call);
    const int status = ran ? report(line, &device, &host) : EXIT_ERROR;
    close_side(&device);
    close_side(&host);
    return status;
}
