#include "os/workers.h"

#include <pthreadpool.h>
#include <unistd.h>

void clt_workers_init(clt_workers *workers, int count) {
    workers->count = count;
    workers->process = getpid();
    workers->pool = NULL;
    pthread_mutex_init(&workers->start_lock, NULL);
}

void clt_workers_destroy(clt_workers *workers) {
    if (workers->process != getpid())
        return;
    pthreadpool_destroy(workers->pool);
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

pthreadpool_t clt_start_workers(clt_workers *workers) {
    if (workers->process != getpid())
        return NULL;
    pthread_mutex_lock(&workers->start_lock);
    /* This tries one more than it needs, since a thread that has just been joined may still count
     * against a limit. */
    if (!workers->pool && can_start(workers->count))
        workers->pool = pthreadpool_create((size_t)workers->count);
    pthreadpool_t pool = workers->pool;
    pthread_mutex_unlock(&workers->start_lock);
    return pool;
}
