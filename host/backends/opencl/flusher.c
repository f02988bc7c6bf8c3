#include "backends/opencl/flusher.h"

#include "backends/opencl/device.h"
#include "core/fork.h"

#include <stdlib.h>
#include <time.h>

/* Long enough to gather some dozens of small launches, and too short to leave a device idle. */
static const struct timespec delay = {.tv_nsec = 200L * 1000};

/* A driver takes itself apart at exit, and no flush may run into that. */
static pthread_rwlock_t exit_lock = PTHREAD_RWLOCK_INITIALIZER;
static bool is_exiting;

static void end_flushes(void) {
    if (clt_drivers_are_inherited()) /* the threads that may hold the lock are gone */
        return;
    pthread_rwlock_wrlock(&exit_lock);
    is_exiting = true;
    pthread_rwlock_unlock(&exit_lock);
}

static void *flush_on_request(void *argument) {
    clt_flusher *flusher = argument;
    while (!flusher->must_stop) {
        if (sem_wait(&flusher->wake_up) != 0 || flusher->must_stop)
            continue;
        nanosleep(&delay, NULL);
        flusher->flush_is_due = false;
        pthread_rwlock_rdlock(&exit_lock);
        if (!is_exiting)
            clFlush(flusher->queue);
        pthread_rwlock_unlock(&exit_lock);
    }
    return NULL;
}

static bool watches_exit;

static void watch_exit(void) {
    watches_exit = atexit(end_flushes) == 0;
}

void clt_flusher_start(clt_flusher *flusher, cl_command_queue queue) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_exit);
    flusher->queue = queue;
    sem_init(&flusher->wake_up, 0, 0);
    flusher->has_thread =
        watches_exit && pthread_create(&flusher->thread, NULL, flush_on_request, flusher) == 0;
}

void clt_flusher_stop(clt_flusher *flusher) {
    if (!flusher->has_thread)
        return;
    flusher->must_stop = true;
    sem_post(&flusher->wake_up);
    pthread_join(flusher->thread, NULL);
    sem_destroy(&flusher->wake_up);
}

void clt_flush_soon(clt_flusher *flusher) {
    if (!flusher->has_thread)
        clFlush(flusher->queue);
    else if (!atomic_exchange(&flusher->flush_is_due, true))
        sem_post(&flusher->wake_up);
}
