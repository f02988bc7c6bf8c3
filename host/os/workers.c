#include "os/workers.h"

#include <pthreadpool.h>
#include <unistd.h>

void clt_workers_init(clt_workers *workers, int count) {
    workers->count = count;
    workers->process = getpid();
    workers->pool = NULL;
    atomic_init(&workers->kept_away, false);
    pthread_mutex_init(&workers->start_lock, NULL);
    pthread_barrier_init(&workers->roll_call, NULL, (unsigned)count);
}

void clt_workers_destroy(clt_workers *workers) {
    if (workers->process != getpid())
        return;
    pthreadpool_destroy(workers->pool);
    pthread_barrier_destroy(&workers->roll_call);
    pthread_mutex_destroy(&workers->start_lock);
}

static void *pass_gate(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* pthreadpool waits for ever for a worker that it could not start, so try as many threads first. */
static bool can_start(int count) {
    pthread_t started[CLT_MAX_THREADS];
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    int running = 0;
    pthread_mutex_lock(&gate);
    while (running < count && pthread_create(&started[running], NULL, pass_gate, &gate) == 0)
        running++;
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < running; i++)
        pthread_join(started[i], NULL);
    pthread_mutex_destroy(&gate);
    return running == count;
}

/* The barrier keeps each thread from taking another's number too. */
static void answer_roll_call(void *argument, size_t number) {
    clt_workers *workers = argument;
    workers->ids[number] = pthread_self();
    pthread_barrier_wait(&workers->roll_call);
}

static void start(clt_workers *workers) {
    const size_t count = (size_t)workers->count;
    /* One spare, since a thread that has just been joined may still count against a limit. */
    workers->pool = can_start(workers->count) ? pthreadpool_create(count) : NULL;
    if (workers->pool)
        pthreadpool_parallelize_1d(workers->pool, answer_roll_call, workers, count,
                                   PTHREADPOOL_FLAG_YIELD_WORKERS);
}

pthreadpool_t clt_start_workers(clt_workers *workers) {
    if (workers->process != getpid())
        return NULL;
    pthread_mutex_lock(&workers->start_lock);
    if (!workers->pool)
        start(workers);
    pthreadpool_t pool = workers->pool;
    pthread_mutex_unlock(&workers->start_lock);
    return pool;
}

static void allow(const clt_workers *workers, const cpu_set_t *cores) {
    for (int i = 1; i < workers->count; i++)
        pthread_setaffinity_np(workers->ids[i], sizeof *cores, cores);
}

bool clt_keep_workers_away(clt_workers *workers) {
    if (atomic_exchange(&workers->kept_away, true))
        return false;
    cpu_set_t *usual = &workers->usual_cores;
    const int own = sched_getcpu();
    if (own < 0 || pthread_getaffinity_np(workers->ids[1], sizeof *usual, usual) != 0 ||
        CPU_COUNT(usual) < workers->count) {
        workers->kept_away = false;
        return false;
    }
    cpu_set_t others = *usual;
    CPU_CLR(own, &others);
    allow(workers, &others);
    return true;
}

void clt_let_workers_back(clt_workers *workers) {
    allow(workers, &workers->usual_cores);
    workers->kept_away = false;
}
