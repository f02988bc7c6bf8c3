/* cltensor compare */
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    clt_context *context;
    op_call call;
    clt_tensor_list results;
} side;

/* With enough digits to tell neighbours apart. */
static short_text scalar_text(clt_scalar scalar, clt_dtype dtype) {
    short_text text;
    if (scalar.kind == CLT_SCALAR_FLOAT)
        sprintf(text.text, "%.*g", dtype == CLT_FLOAT64 ? 17 : 9, scalar.f);
    else if (scalar.kind == CLT_SCALAR_UINT)
        sprintf(text.text, "%" PRIu64, scalar.u);
    else
        sprintf(text.text, "%" PRId64, scalar.i);
    return text;
}

static json_t *scalar_json(clt_scalar scalar) {
    if (scalar.kind == CLT_SCALAR_FLOAT)
        return number_json(scalar.f);
    return scalar.kind == CLT_SCALAR_UINT ? json_sprintf("%" PRIu64, scalar.u)
                                          : json_integer(scalar.i);
}

static void print_difference(const char *label, const clt_difference *difference, int rank,
                             clt_dtype dtype) {
    printf("    %s at %s: device %s, host %s", label, list_text(rank, difference->coordinates).text,
           scalar_text(difference->actual, dtype).text,
           scalar_text(difference->expected, dtype).text);
    if (difference->ulp != CLT_ULP_UNORDERED)
        printf(" (absolute %.3g, relative %.3g, %" PRIu64 " ULP)", difference->absolute,
               difference->relative, difference->ulp);
    putchar('\n');
}

static void print_comparison(size_t number, const clt_tensor *tensor, const clt_comparison *found) {
    printf("  result %zu, %s: ", number, tensor_text(tensor).text);
    if (found->differing == 0) {
        printf("all %" PRId64 " elements agree\n", found->elements);
        return;
    }
    printf("%" PRId64 " of %" PRId64 " elements differ, by up to %.3g absolute and %.3g relative\n",
           found->differing, found->elements, found->max_absolute, found->max_relative);
    print_difference("first", &found->first, found->rank, clt_dtype_of(tensor));
    print_difference("worst", &found->worst, found->rank, clt_dtype_of(tensor));
}

static json_t *difference_json(const clt_difference *difference, int rank) {
    const bool unordered = difference->ulp == CLT_ULP_UNORDERED;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "coordinates",
                     list_json(rank, difference->coordinates), "device",
                     scalar_json(difference->actual), "host", scalar_json(difference->expected),
                     "absolute", number_json(difference->absolute), "relative",
                     number_json(difference->relative), "ulp",
                     unordered ? json_null() : scalar_json(clt_uint(difference->ulp)));
}

static json_t *comparison_json(const clt_tensor *tensor, const clt_comparison *found) {
    json_t *object = tensor_json(tensor);
    json_object_set_new(object, "elements", json_integer(found->elements));
    json_object_set_new(object, "differing", json_integer(found->differing));
    if (found->differing > 0) {
        json_object_set_new(object, "max_absolute", number_json(found->max_absolute));
        json_object_set_new(object, "max_relative", number_json(found->max_relative));
        json_object_set_new(object, "first", difference_json(&found->first, found->rank));
        json_object_set_new(object, "worst", difference_json(&found->worst, found->rank));
    }
    return object;
}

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
        clt_comparison found;
        if (!succeeded(clt_compare(&found, device->results.items[i], expected))) {
            json_decref(results);
            return EXIT_ERROR;
        }
        agree &= found.differing == 0;
        if (line->json)
            json_array_append_new(results, comparison_json(expected, &found));
        else
            print_comparison(i, expected, &found);
    }
    if (!line->json) {
        if (!device_info->denormals)
            puts("This device flushes float32 denormals to zero, and the host does not.");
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
    if (!succeeded(clt_context_create(&device->context, &(clt_context_options){.device = name})))
        return false;
    return clt_context_device(device->context)->kind != CLT_DEVICE_HOST ||
           fail("compare needs an OpenCL device, but '%s' is the host; try --device opencl", name);
}

static bool run_on_device(side *device, const op_call *call) {
    const char *id = clt_context_device(device->context)->id;
    if (!copy_call(&device->call, call, device->context))
        return false;
    if (clt_call(&device->results, call->op, device->call.args, NULL) != CLT_OK)
        return fail("the host ran the op, but %s did not: %s", id, clt_last_error());
    return clt_context_stats(device->context).fallbacks == 0 ||
           fail("%s has no float64, so the op ran on the host and there is nothing to compare", id);
}

static void close_side(side *closing) {
    clt_list_release(&closing->results);
    free_call(&closing->call);
    clt_context_release(closing->context);
}

int compare_command(const command_line *line) {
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
