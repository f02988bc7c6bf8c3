/* Decides whether a job is shared among the workers, and whether they spin after it.
 *
 * Waking a worker costs as much as a few megabytes of work. So workers spin between the short jobs
 * of a burst, which lets those be shared too. But where other work wants the cores, a job can then
 * wait milliseconds for a worker that has lost its core. Such a stall stops the spinning for a
 * while.
 *
 * Work is in clt_parallel's units, and times are in seconds. */
#ifndef CLT_OS_PACING_H
#define CLT_OS_PACING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* It starts as all zeros. Several threads may use it at once. */
typedef struct {
    _Atomic double last_end;      /* of a job */
    atomic_bool is_spinning;      /* since that job */
    atomic_bool last_stalled;     /* that job did */
    _Atomic double crowded_until; /* other work wants the cores */
} clt_pacing;

typedef struct {
    bool is_shared;
    bool spins;       /* the workers spin after the job, rather than sleep */
    bool finds_awake; /* they were spinning before it too */
} clt_pace;

/* Whether a job is large enough to share even with workers that are spinning. A smaller job runs on
 * its caller's thread, and needs neither of the calls below. */
bool clt_may_share(int64_t work, int threads);

clt_pace clt_pace_job(clt_pacing *pacing, int64_t work, int threads, double start);

/* own_end is when the calling thread finished its own share, and began to wait for the workers. */
void clt_record_job(clt_pacing *pacing, clt_pace pace, double start, double own_end, double end);

#endif
