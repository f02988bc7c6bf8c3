/* A driver may hold queued commands back until a flush, which can cost more than a small kernel. So
 * a thread flushes the queue a moment after a launch, once for all the launches meanwhile. */
#ifndef CLT_BACKENDS_OPENCL_FLUSHER_H
#define CLT_BACKENDS_OPENCL_FLUSHER_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    struct _cl_command_queue *queue;
    bool has_thread;
    pthread_t thread;
    sem_t wake_up;
    atomic_bool flush_is_due;
    atomic_bool must_stop;
} clt_flusher;

/* If the thread cannot be started, every request flushes at once. */
void clt_flusher_start(clt_flusher *flusher, struct _cl_command_queue *queue);
/* Accepts one that is all zeros. */
void clt_flusher_stop(clt_flusher *flusher);

/* Call it after enqueueing. A flush that fails is left for the next wait to report. */
void clt_flush_soon(clt_flusher *flusher);

#endif
