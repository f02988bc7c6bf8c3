/* Keeps contexts usable across fork, which copies only the calling thread. */
#ifndef CLT_CORE_FORK_H
#define CLT_CORE_FORK_H

#include "base/error.h"
#include "core/context.h"

/* A context is watched from when it is made until it is destroyed. */
clt_status clt_watch_for_fork(clt_context *context);
void clt_stop_watching(clt_context *context);

/* A driver's threads do not survive a fork, so a child would wait for them for ever. Call the first
 * before the process's first OpenCL call; the second is then true in its children. */
clt_status clt_note_drivers_started(void);
bool clt_drivers_are_inherited(void);

static inline clt_status clt_inherited_drivers_error(void) {
    return clt_fail(CLT_DEVICE_ERROR,
                    "this process was forked after OpenCL started, and drivers do not survive "
                    "that; use the host, fork earlier, or exec (in Python, the spawn method)");
}

/* Every way to the driver passes through this. */
static inline clt_status clt_require_own(const clt_context *context) {
    return context->inherited ? clt_inherited_drivers_error() : CLT_OK;
}

#endif
