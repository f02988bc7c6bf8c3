/* The host's worker threads. They start at the first job large enough to need them. */
#ifndef CLT_CORE_THREADS_H
#define CLT_CORE_THREADS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define CLT_MAX_THREADS 1024

typedef struct {
    int count;
    pid_t process; /* a forked child has none of the workers */
    pthread_mutex_t start_lock;
    struct pthreadpool *pool;
    _Atomic double last_end;      /* of a job, by clt_seconds_now */
    atomic_bool spinning;         /* since that job */
    atomic_bool stalled;          /* that job did */
    _Atomic double crowded_until; /* other threads want the cores */
} clt_threads;

typedef void clt_range_task(void *job, int64_t first, int64_t end);

/* The CPUs this process may use, by its affinity mask and its cgroup's quota. */
int clt_usable_cpus(void);

void clt_threads_init(clt_threads *threads, int count);
void clt_threads_destroy(clt_threads *threads);

/* Calls task on ranges that cover [0, count), and returns when all are done. `work` is the job's
 * cost as the number of bytes that a copy would touch in the same time. */
void clt_parallel(clt_threads *threads, int64_t count, int64_t work, clt_range_task *task,
                  void *job);

/* memmove. */
void clt_parallel_copy(clt_threads *threads, void *to, const void *from, size_t bytes);

#endif
