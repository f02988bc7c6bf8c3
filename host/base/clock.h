/* Monotonic clocks, in seconds. */
#ifndef CLT_BASE_CLOCK_H
#define CLT_BASE_CLOCK_H

#include <time.h>

static inline double clt_read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double clt_seconds_now(void) {
    return clt_read_clock(CLOCK_MONOTONIC);
}

/* It ticks every few milliseconds, and costs a fraction as much to read. */
static inline double clt_coarse_seconds_now(void) {
    return clt_read_clock(CLOCK_MONOTONIC_COARSE);
}

#endif
