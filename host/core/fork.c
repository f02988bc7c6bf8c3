#include "core/fork.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, clt_context) contexts;
static atomic_bool drivers_started;
static bool drivers_inherited;

/* So that the child finds no pool half changed. */
static void lock_all(void) {
    pthread_mutex_lock(&lock);
    for (clt_context *each = LIST_FIRST(&contexts); each; each = LIST_NEXT(each, watched))
        pthread_mutex_lock(&each->pool.lock);
}

static void unlock_all(void) {
    for (clt_context *each = LIST_FIRST(&contexts); each; each = LIST_NEXT(each, watched))
        pthread_mutex_unlock(&each->pool.lock);
    pthread_mutex_unlock(&lock);
}

/* Its locks may be held by threads that are gone. A call that takes one now soon fails. */
static void mark_inherited(clt_context *context) {
    context->inherited = true;
    pthread_mutex_init(context->device_lock, NULL);
    if (context->hook)
        clt_init_recursive_lock(&context->hook->lock);
}

static void enter_child(void) {
    drivers_inherited = drivers_started;
    for (clt_context *each = LIST_FIRST(&contexts); each; each = LIST_NEXT(each, watched)) {
        if (each->device_lock)
            mark_inherited(each);
    }
    unlock_all();
}

static int registration_error;

static void register_handlers(void) {
    registration_error = pthread_atfork(lock_all, unlock_all, enter_child);
}

static clt_status require_handlers(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
    return registration_error ? clt_fail(CLT_OUT_OF_MEMORY, "cannot register handlers for fork")
                              : CLT_OK;
}

clt_status clt_watch_for_fork(clt_context *context) {
    CLT_TRY(require_handlers());
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&contexts, context, watched);
    pthread_mutex_unlock(&lock);
    return CLT_OK;
}

void clt_stop_watching(clt_context *context) {
    pthread_mutex_lock(&lock);
    LIST_REMOVE(context, watched);
    pthread_mutex_unlock(&lock);
}

clt_status clt_note_drivers_started(void) {
    CLT_TRY(require_handlers());
    drivers_started = true;
    return CLT_OK;
}

bool clt_drivers_are_inherited(void) {
    return drivers_inherited;
}
