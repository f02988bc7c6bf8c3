/* What probes have found of one compiled kernel. It is kept with the binary in the disk cache, so a
 * later process need not probe again, and a new binary starts with nothing known. */
#ifndef CLT_BACKENDS_OPENCL_COMPILE_VERDICTS_H
#define CLT_BACKENDS_OPENCL_COMPILE_VERDICTS_H

#include "backends/opencl/compile/disk_cache.h"

#include <cltensor/status.h>

typedef struct {
    char *path;      /* of the binary's entry in the cache, or NULL */
    uint64_t seed;   /* ties each mark to this kernel of this binary */
    uint64_t *marks; /* sorted; each is the hash of one finding */
    size_t count;
} clt_verdicts;

/* What a kernel's probes can vouch for. */
typedef struct {
    bool is_large_grid;
    const void *task; /* as in clt_grid */
    size_t task_bytes;
} clt_kernel_use;

/* For kernel number `number` of a program. Close the verdicts whether or not this succeeds. */
clt_status clt_open_verdicts(clt_verdicts *verdicts, const char *path, const clt_cache_entry *entry,
                             size_t number);
/* Accepts verdicts that are all zeros, and leaves them so. */
void clt_close_verdicts(clt_verdicts *verdicts);

bool clt_has_passed(const clt_verdicts *verdicts, clt_kernel_use use);
clt_status clt_record_pass(clt_verdicts *verdicts, clt_kernel_use use);

/* A kernel that has failed in one use is trusted in none. */
bool clt_has_failed(const clt_verdicts *verdicts);
clt_status clt_record_failure(clt_verdicts *verdicts);

#endif
