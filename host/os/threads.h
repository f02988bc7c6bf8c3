/* The host's worker threads. They start at the first job large enough to need them. */
#ifndef CLT_OS_THREADS_H
#define CLT_OS_THREADS_H

#include "os/pacing.h"
#include "os/workers.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    clt_workers workers;
    clt_pacing pacing;
} clt_threads;

typedef void clt_range_task(void *job, int64_t first, int64_t end);

void clt_threads_init(clt_threads *threads, int count);
void clt_threads_destroy(clt_threads *threads);

/* Calls task on ranges that cover [0, count), and returns when all are done. `work` is the job's
 * cost as the number of bytes that a copy would touch in the same time. */
void clt_parallel(clt_threads *threads, int64_t count, int64_t work, clt_range_task *task,
                  void *job);

/* count * each, or the most work that there can be. */
static inline int64_t clt_work(int64_t count, int64_t each) {
    int64_t work = 0;
    return __builtin_mul_overflow(count, each, &work) ? INT64_MAX : work;
}

/* memmove, on several threads. */
void clt_parallel_copy(clt_threads *threads, void *to, const void *from, size_t bytes);

#endif
