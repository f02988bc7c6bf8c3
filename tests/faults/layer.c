#include "layer.h"

_Thread_local int driver_depth;
_Atomic long allocations_held, handles_held;

static _Thread_local bool watching;
static fault_kind planned;
static long chances_left;
static const char *struck;

void start_watching(fault_kind kind, long spared) {
    planned = kind;
    chances_left = spared;
    struck = NULL;
    watching = true;
}

const char *stop_watching(void) {
    watching = false;
    return struck;
}

resources resources_held(void) {
    return (resources){allocations_held, handles_held};
}

bool is_watched(void) {
    return watching && driver_depth == 0;
}

bool strikes(fault_kind kind, const char *what) {
    if (!is_watched() || kind != planned)
        return false;
    if (struck)
        return kind == HOST_FULL || kind == DEVICE_FULL;
    if (chances_left-- == 0)
        struck = what;
    return struck != NULL;
}
