/* A pool of host threads, which starts when it is first needed. */
#ifndef CLT_OS_WORKERS_H
#define CLT_OS_WORKERS_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

#define CLT_MAX_THREADS 1024

typedef struct {
    int count;     /* with the calling thread, which is number 0 */
    pid_t process; /* a forked child has none of the workers */
    pthread_mutex_t start_lock;
    struct pthreadpool *pool;
} clt_workers;

void clt_workers_init(clt_workers *workers, int count);
void clt_workers_destroy(clt_workers *workers);

/* Starts them if need be. NULL, which pthreadpool takes to mean this thread alone, if there can be
 * no workers. */
struct pthreadpool *clt_start_workers(clt_workers *workers);

#endif
