/* The pieces that reports are made of, as text and as JSON. */
#include "cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <time.h>

#define ADD_FLAG(object, record, field) \
    json_object_set_new(object, #field, json_boolean((record)->field))

bool saw_mismatch;

void print_error(const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("cltensor: ", stderr);
    /* A report of check mode has several lines. In any other message, a newline came from a
     * name. */
    if (saw_mismatch)
        write_escaped_lines(stderr, message);
    else
        write_escaped_name(stderr, message);
    fputc('\n', stderr);
}

void print_failure(clt_status status) {
    saw_mismatch |= status == CLT_MISMATCH;
    print_error("%s", clt_last_error());
}

void print_rejection(const char *report, void *unused) {
    (void)unused;
    fputs("cltensor: warning: ", stderr);
    write_escaped_lines(stderr, report);
    fputc('\n', stderr);
}

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

bool print_missing_features(const char *prefix, const clt_device_info *device) {
    if (!device->float64)
        printf("%sno float64: those ops run on the host\n", prefix);
    if (!device->exact_division)
        printf("%sno exact division: kernels refine each quotient\n", prefix);
    if (!device->denormals)
        printf("%sno float32 denormals: it flushes them to zero, and the host does not\n", prefix);
    return !device->float64 || !device->exact_division || !device->denormals;
}

short_text list_text(int count, const int64_t *numbers) {
    short_text list = {"["};
    char *end = list.text + 1;
    for (int i = 0; i < count; i++)
        end += sprintf(end, i ? ",%" PRId64 : "%" PRId64, numbers[i]);
    *end = ']';
    return list;
}

short_text tensor_text(const clt_tensor *tensor) {
    short_text text;
    snprintf(text.text, sizeof text.text, "%s %.400s", clt_dtype_name(clt_dtype_of(tensor)),
             list_text(clt_rank(tensor), clt_sizes(tensor)).text);
    return text;
}

short_text device_text(const clt_device_info *device) {
    short_text text;
    if (device->kind == CLT_DEVICE_HOST)
        snprintf(text.text, sizeof text.text, "%s, %s", device->id, device->name);
    else
        snprintf(text.text, sizeof text.text, "%s, %s (%s profile)", device->id, device->name,
                 clt_profile_name(device->profile));
    return text;
}

json_t *list_json(int count, const int64_t *numbers) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
    return list;
}

json_t *tensor_json(const clt_tensor *tensor) {
    return json_pack("{s:s, s:o}", "dtype", clt_dtype_name(clt_dtype_of(tensor)), "shape",
                     list_json(clt_rank(tensor), clt_sizes(tensor)));
}

json_t *device_json(const clt_device_info *device) {
    const bool is_host = device->kind == CLT_DEVICE_HOST;
    json_t *object =
        json_pack("{s:s, s:o, s:o, s:s, s:s?}", "id", device->id, "name", text_json(device->name),
                  "driver", text_json(device->driver), "kind", clt_device_kind_name(device->kind),
                  "profile", is_host ? NULL : clt_profile_name(device->profile));
    ADD_INTEGER(object, device, compute_units);
    ADD_INTEGER(object, device, memory_bytes);
    ADD_INTEGER(object, device, max_buffer_bytes);
    ADD_INTEGER(object, device, alignment);
    ADD_FLAG(object, device, float64);
    ADD_FLAG(object, device, denormals);
    ADD_FLAG(object, device, exact_division);
    ADD_FLAG(object, device, integrated);
    json_object_set_new(object, "unusable", json_pack("s?", device->unusable));
    return object;
}

json_t *stats_json(clt_context *context) {
    const clt_stats stats = clt_context_stats(context);
    json_t *object = json_object();
    ADD_INTEGER(object, &stats, launches);
    ADD_INTEGER(object, &stats, compiles);
    ADD_INTEGER(object, &stats, cache_hits);
    ADD_INTEGER(object, &stats, fallbacks);
    ADD_INTEGER(object, &stats, bytes_copied);
    ADD_INTEGER(object, &stats, bytes_peak);
    ADD_INTEGER(object, &stats, probes);
    ADD_INTEGER(object, &stats, rejected_kernels);
    ADD_INTEGER(object, &stats, checked_ops);
    return object;
}

json_t *number_json(double number) {
    if (isfinite(number))
        return json_real(number);
    if (isnan(number))
        return json_string("nan");
    return json_string(number > 0 ? "inf" : "-inf");
}

bool print_json(json_t *report) {
    const bool printed = report && json_dumpf(report, stdout, JSON_INDENT(2)) == 0;
    json_decref(report);
    if (!printed)
        return fail("cannot write the report");
    return putchar('\n') != EOF;
}
