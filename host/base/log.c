#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char device[24];
    int kernels;
    double kernel_seconds;
    bool fell_back;
    bool used_host;
    double host_seconds;
} call_record;

atomic_bool clt_log_is_on;
static _Thread_local call_record record;

void clt_write_log(const char *format, ...) {
    if (!clt_logging())
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "cltensor: %s\n", line);
}

void clt_log_kernel(const char *device, double seconds) {
    snprintf(record.device, sizeof record.device, "%s", device);
    record.kernels++;
    record.kernel_seconds += seconds;
}

void clt_log_host_work(double seconds) {
    record.used_host = true;
    record.host_seconds += seconds;
}

void clt_log_fallback(const char *device) {
    if (!clt_logging())
        return;
    snprintf(record.device, sizeof record.device, "%s", device);
    record.fell_back = true;
}

void clt_log_call(const char *name) {
    if (record.kernels)
        clt_write_log("%s: %.3f ms on %s, in %d kernel%s", name, record.kernel_seconds * 1e3,
                      record.device, record.kernels, record.kernels == 1 ? "" : "s");
    if (record.fell_back)
        clt_write_log("%s: %.3f ms on the host, as a fallback from %s", name,
                      record.host_seconds * 1e3, record.device);
    else if (record.used_host)
        clt_write_log("%s: %.3f ms on the host", name, record.host_seconds * 1e3);
    record = (call_record){0};
}
