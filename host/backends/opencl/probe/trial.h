/* A trial is one run of a probe, on the device and on the host. */
#ifndef CLT_BACKENDS_OPENCL_PROBE_TRIAL_H
#define CLT_BACKENDS_OPENCL_PROBE_TRIAL_H

#include "backends/opencl/device.h"
#include "dispatch/probe.h"

/* What a run leaves: each operand's memory, guards and all, and the kernel's flag. */
typedef struct {
    uint8_t *memory[CLT_MOST_LAUNCH_OPERANDS]; /* NULL for an operand that the probe lacks */
    cl_uint flag;
} clt_outcome;

typedef struct {
    const clt_cl_kernel *kernel;
    const clt_probe *probe;
    size_t work_items;
    size_t scratch_bytes;
    clt_cl_last_argument last;
    size_t last_bytes;
    clt_outcome observed; /* on the device */
    clt_outcome expected; /* on the host */
    clt_outcome flushed;  /* on the host with no denormals, if the device has none */
} clt_trial;

/* trial.c. Returns CLT_MISMATCH, with a report, if the device differs from the host. */
clt_status clt_cl_run_trial(clt_cl_kernel *kernel, const clt_probe *probe, const clt_grid *grid,
                            bool is_large_grid);

/* judge.c. Returns the same. Where the device may differ, it makes `expected` what was observed. */
clt_status clt_judge_trial(clt_trial *trial);

/* case.c. Adds to the report of a failed trial, which is the thread's error message. */
void clt_save_trial(const clt_trial *trial, const char *dir);

#endif
