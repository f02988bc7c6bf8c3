/* What $CLT_LOG=1 prints on stderr. */
#ifndef CLT_BASE_LOG_H
#define CLT_BASE_LOG_H

#include "base/clock.h"

#include <stdatomic.h>
#include <stdbool.h>

/* The whole process follows what $CLT_LOG was when its latest context was made. */
extern atomic_bool clt_log_is_on;

static inline bool clt_logging(void) {
    return atomic_load_explicit(&clt_log_is_on, memory_order_relaxed);
}

/* One line, if the log is on. */
void clt_write_log(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* A backend does not know which op it runs, so these three add to the thread's record of its
 * present call, and clt_log_call prints that under the call's name. */
void clt_log_kernel(const char *device, double seconds);
void clt_log_host_work(double seconds);
void clt_log_fallback(const char *device);
void clt_log_call(const char *name) __attribute__((cold));

#endif
