#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[CLT_MESSAGE_BYTES];
static _Thread_local size_t subject_length;

const char *clt_last_error(void) {
    return message;
}

const char *clt_version(void) {
    return CLT_VERSION;
}

void clt_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    subject_length = 0;
}

void clt_set_error_subject(const char *subject) {
    char cause[sizeof message];
    snprintf(cause, sizeof cause, "%s", message + subject_length);
    subject_length = (size_t)snprintf(message, sizeof message, "%.1000s: ", subject);
    strncat(message, cause, sizeof message - subject_length - 1);
}

clt_text clt_shape_text(int rank, const int64_t *sizes) {
    clt_text shape = {"["};
    char *end = shape.text + 1;
    for (int dim = 0; dim < rank; dim++)
        end += sprintf(end, dim ? ",%" PRId64 : "%" PRId64, sizes[dim]);
    *end = ']';
    return shape;
}

clt_text clt_scalar_text(clt_scalar scalar) {
    clt_text number;
    if (scalar.kind == CLT_SCALAR_FLOAT)
        sprintf(number.text, "%.15g", scalar.f);
    else if (scalar.kind == CLT_SCALAR_UINT)
        sprintf(number.text, "%" PRIu64, scalar.u);
    else
        sprintf(number.text, "%" PRId64, scalar.i);
    return number;
}

const char *clt_status_name(clt_status status) {
#define NAME(status) [status] = #status
    static const char *const names[] = {NAME(CLT_OK),
                                        NAME(CLT_BAD_ARGUMENT),
                                        NAME(CLT_BAD_SHAPE),
                                        NAME(CLT_BAD_DTYPE),
                                        NAME(CLT_BAD_INDEX),
                                        NAME(CLT_ZERO_DIVISION),
                                        NAME(CLT_OUT_OF_MEMORY),
                                        NAME(CLT_NO_DEVICE),
                                        NAME(CLT_DEVICE_ERROR),
                                        NAME(CLT_IO_ERROR),
                                        NAME(CLT_BAD_FILE),
                                        NAME(CLT_MISMATCH),
                                        NAME(CLT_UNSUPPORTED)};
    return (size_t)status < sizeof names / sizeof *names ? names[status] : NULL;
}
