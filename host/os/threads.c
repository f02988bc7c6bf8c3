#include "os/threads.h"

#include "base/log.h"
#include "kernels/base/indexing.h"

#include <pthreadpool.h>
#include <string.h>

/* ThreadSanitizer cannot see pthreadpool's futexes, so it is told what they order. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define HAND_OVER(address) __tsan_release(address)
#define TAKE_OVER(address) __tsan_acquire(address)
#else
#define HAND_OVER(address) (void)(address)
#define TAKE_OVER(address) (void)(address)
#endif

/* There are more ranges than threads, so that one which starts late does not hold up the rest. */
enum { RANGES_PER_THREAD = 8 };

void clt_threads_init(clt_threads *threads, int count) {
    *threads = (clt_threads){0};
    clt_workers_init(&threads->workers, count);
}

void clt_threads_destroy(clt_threads *threads) {
    clt_workers_destroy(&threads->workers);
}

typedef struct {
    clt_range_task *task;
    void *job;
    int64_t count;
    int64_t ranges;
} shared_job;

static _Thread_local double last_range_end;

static void run_range(void *argument, size_t range) {
    shared_job *shared = argument;
    TAKE_OVER(shared);
    shared->task(shared->job, clt_first_of_share(shared->count, (int64_t)range, shared->ranges),
                 clt_first_of_share(shared->count, (int64_t)range + 1, shared->ranges));
    last_range_end = clt_seconds_now();
    HAND_OVER(&shared->ranges);
}

static void share_out(clt_threads *threads, int64_t count, int64_t work, clt_range_task *task,
                      void *job) {
    const int thread_count = threads->workers.count;
    if (count == 1 || !clt_may_share(work, thread_count)) {
        task(job, 0, count);
        return;
    }
    const double start = clt_seconds_now();
    const clt_pace pace = clt_pace_job(&threads->pacing, work, thread_count, start);
    shared_job shared = {
        task, job, count,
        pace.is_shared ? clt_smaller(count, (int64_t)thread_count * RANGES_PER_THREAD) : 1};
    pthreadpool_t pool = shared.ranges > 1 ? clt_start_workers(&threads->workers) : NULL;
    last_range_end = start;
    HAND_OVER(&shared);
    pthreadpool_parallelize_1d(pool, run_range, &shared, (size_t)shared.ranges,
                               pace.spins ? 0 : PTHREADPOOL_FLAG_YIELD_WORKERS);
    TAKE_OVER(&shared.ranges);
    clt_record_job(&threads->pacing, pace, start, last_range_end, clt_seconds_now());
}

void clt_parallel(clt_threads *threads, int64_t count, int64_t work, clt_range_task *task,
                  void *job) {
    const bool logs = clt_logging();
    const double start = logs ? clt_seconds_now() : 0;
    share_out(threads, count, work, task, job);
    if (logs)
        clt_log_host_work(clt_seconds_now() - start);
}

typedef struct {
    char *to;
    const char *from;
} copy_job;

static void copy_range(void *argument, int64_t first, int64_t end) {
    const copy_job *job = argument;
    memcpy(job->to + first, job->from + first, (size_t)(end - first));
}

void clt_parallel_copy(clt_threads *threads, void *to, const void *from, size_t bytes) {
    if ((uintptr_t)to < (uintptr_t)from + bytes && (uintptr_t)from < (uintptr_t)to + bytes)
        memmove(to, from, bytes);
    else
        clt_parallel(threads, (int64_t)bytes, 2 * (int64_t)bytes, copy_range,
                     &(copy_job){to, from});
}
