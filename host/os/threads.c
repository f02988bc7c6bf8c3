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

enum {
    /* Handing a job over takes about as long as this much work, and each worker adds a little. */
    SPINNING_WORK = 256 << 10,
    WAKE_UP_WORK = 3 << 20,
    CROWDED_WORK = 256 << 20,
    /* A job this long hardly notices a wake-up, or a worker that loses its core for a while. */
    LONG_WORK = 64 << 20,
    /* More ranges than threads, so that one which starts late does not hold up the rest. */
    RANGES_PER_THREAD = 8,
    /* The cores count as crowded for this many times the length of a stall. */
    BACK_OFF = 30,
};

/* In seconds: the longest gap between the jobs of a burst, and the shortest wait that is a stall.
 */
static const double burst_gap = 200e-6;
static const double shortest_stall = 2e-3;
static const double longest_back_off = 0.25;
static const double steering_span = 10;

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

static bool pays_for(int64_t work, int64_t handing_over, const clt_threads *threads) {
    return work >= handing_over + handing_over / 16 * threads->workers.count;
}

/* Linux may wake a worker on its waker's core while another is idle, and leave it there for several
 * time slices. Preventing that costs two system calls for each worker, so it follows a stall. */
static void run_shared(clt_threads *threads, shared_job *shared, bool spins, bool steers) {
    pthreadpool_t pool = shared->ranges > 1 ? clt_start_workers(&threads->workers) : NULL;
    const bool kept_away = pool && steers && clt_keep_workers_away(&threads->workers);
    HAND_OVER(shared);
    pthreadpool_parallelize_1d(pool, run_range, shared, (size_t)shared->ranges,
                               spins ? 0 : PTHREADPOOL_FLAG_YIELD_WORKERS);
    TAKE_OVER(&shared->ranges);
    if (kept_away)
        clt_let_workers_back(&threads->workers);
}

/* Workers spin between the short jobs of a burst, and for some tens of milliseconds after its last.
 * On a shared core that stalls every job, so a stall sends them to sleep for a while. */
static void share_out(clt_threads *threads, int64_t count, int64_t work, clt_range_task *task,
                      void *job) {
    if (count == 1 || threads->workers.count == 1 || !pays_for(work, SPINNING_WORK, threads)) {
        task(job, 0, count);
        return;
    }
    const double start = last_range_end = clt_seconds_now();
    const bool crowded = start < threads->crowded_until;
    const bool spins = !crowded && work < LONG_WORK && start < threads->last_end + burst_gap;
    const bool spun = atomic_exchange(&threads->spinning, spins);
    const bool awake = spun && spins;
    const bool shares = spins || (crowded && spun) ||
                        pays_for(work, crowded ? CROWDED_WORK : WAKE_UP_WORK, threads);
    shared_job shared = {
        task, job, count,
        shares ? clt_smaller(count, (int64_t)threads->workers.count * RANGES_PER_THREAD) : 1};
    run_shared(threads, &shared, spins,
               threads->stalled || (!awake && start < threads->steered_until));
    const double end = clt_seconds_now();
    const double waited = end - last_range_end;
    threads->last_end = end;
    if (waited > shortest_stall)
        threads->steered_until = end + steering_span;
    /* One slow wake-up proves little, so a job that woke its workers must be the second to stall.
     */
    const bool stalled = waited > shortest_stall && waited > last_range_end - start;
    const bool stalled_before = atomic_exchange(&threads->stalled, stalled);
    if (awake ? waited > shortest_stall : stalled && stalled_before)
        threads->crowded_until = end + fmin(BACK_OFF * waited, longest_back_off);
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
