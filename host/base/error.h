/* The thread's error message. */
#ifndef CLT_BASE_ERROR_H
#define CLT_BASE_ERROR_H

#include "base/float_state.h"
#include "base/log.h"

#include <cltensor/tensor.h>

#define CLT_MESSAGE_BYTES 6144

#define CLT_TRY(call)                     \
    do {                                  \
        const clt_status tried_ = (call); \
        if (tried_ != CLT_OK)             \
            return tried_;                \
    } while (0)

/* Sets the message and yields status. It is a macro so that static analysis sees the status. */
#define clt_fail(status, ...) (clt_set_error(__VA_ARGS__), (status))

#define CLT_REQUIRE(pointer)                                           \
    do {                                                               \
        if (!(pointer))                                                \
            return clt_fail(CLT_BAD_ARGUMENT, "%s is NULL", #pointer); \
    } while (0)

/* Inlines all that a function calls. It is for the few that every small op passes through, where
 * the calls would otherwise take a fifth of the time. */
#define CLT_FLATTEN __attribute__((flatten))

void clt_set_error(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));
void clt_set_error_subject(const char *subject) __attribute__((cold));

/* Puts "subject: " before the message of a failure, in place of any subject it has. */
static inline clt_status clt_named(const char *subject, clt_status status) {
    if (status != CLT_OK)
        clt_set_error_subject(subject);
    if (clt_logging())
        clt_log_call(subject);
    return status;
}

/* Public functions return through this. It makes `call` in the default floating-point environment,
 * which the threads that it starts inherit. The outermost one names the error, and the log its
 * work.
 */
#define CLT_PUBLIC_CALL(subject, call)                                    \
    __extension__({                                                       \
        const clt_float_state callers_floats_ = clt_use_default_floats(); \
        const clt_status returned_ = clt_named(subject, call);            \
        clt_restore_floats(&callers_floats_);                             \
        returned_;                                                        \
    })

static inline clt_status clt_out_of_memory(size_t bytes) {
    return clt_fail(CLT_OUT_OF_MEMORY, "cannot allocate %zu bytes of host memory", bytes);
}

typedef struct {
    char text[CLT_MAX_RANK * 21 + 3];
} clt_text;

/* "[4,2]" */
clt_text clt_shape_text(int rank, const int64_t *sizes);
clt_text clt_scalar_text(clt_scalar scalar);

#endif
