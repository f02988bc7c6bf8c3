/* Stands between the library and both malloc and OpenCL, to fail their calls and count what they
 * hand out. The program's own symbols win over a shared library's, so the product needs no hook. */
#ifndef TESTS_FAULTS_LAYER_H
#define TESTS_FAULTS_LAYER_H

#include <stdbool.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

typedef enum {
    NO_FAULT,
    ONE_ALLOCATION,
    HOST_FULL,   /* that allocation and all later ones */
    ONE_CALL,    /* any OpenCL call but a release */
    DEVICE_FULL, /* that clCreateBuffer and all later ones */
    ONE_KERNEL,  /* it is accepted and never runs, and only its event says so */
    FAULT_KINDS
} fault_kind;

/* Until stop_watching, this thread's resources are counted, and the fault strikes after `spared`
 * chances. The second returns what it struck, or NULL. */
void start_watching(fault_kind kind, long spared);
const char *stop_watching(void);

typedef struct {
    long allocations;
    long handles; /* references to OpenCL objects, and mappings */
} resources;

resources resources_held(void);

/* For the layer's own files. A driver's allocations are neither failed nor counted. */
extern _Thread_local int driver_depth;
extern _Atomic long allocations_held, handles_held;
bool is_watched(void);
bool strikes(fault_kind kind, const char *what);

#endif
