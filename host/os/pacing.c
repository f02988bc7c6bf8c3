#include "os/pacing.h"

#include <math.h>

enum {
    /* Handing a job over takes about as long as this much work. */
    SPINNING_WORK = 256 << 10,
    WAKE_UP_WORK = 3 << 20,
    CROWDED_WORK = 256 << 20,
    /* A job this long hardly notices a wake-up, so nothing is gained by spinning after it. */
    LONG_WORK = 64 << 20,
    /* The cores count as crowded for this many times the length of a stall. */
    BACK_OFF = 30,
};

static const double longest_gap_in_burst = 200e-6;
static const double shortest_stall = 2e-3;
static const double longest_back_off = 0.25;

/* Each thread adds a little to the cost of handing over. */
static bool pays_for(int64_t work, int64_t handing_over, int threads) {
    return work >= handing_over + handing_over / 16 * threads;
}

bool clt_may_share(int64_t work, int threads) {
    return threads > 1 && pays_for(work, SPINNING_WORK, threads);
}

clt_pace clt_pace_job(clt_pacing *pacing, int64_t work, int threads, double start) {
    const bool is_crowded = start < pacing->crowded_until;
    const bool is_in_burst = work < LONG_WORK && start < pacing->last_end + longest_gap_in_burst;
    const bool spins = is_in_burst && !is_crowded;
    const bool was_spinning = atomic_exchange(&pacing->is_spinning, spins);
    /* Only a shared job can tell spinning workers to sleep. */
    const bool must_stop_spinning = is_crowded && was_spinning;
    const bool pays_for_waking = pays_for(work, is_crowded ? CROWDED_WORK : WAKE_UP_WORK, threads);
    return (clt_pace){.is_shared = spins || must_stop_spinning || pays_for_waking,
                      .spins = spins,
                      .finds_awake = was_spinning && spins};
}

void clt_record_job(clt_pacing *pacing, clt_pace pace, double start, double own_end, double end) {
    const double waited = end - own_end;
    const bool stalled = waited > shortest_stall && waited > own_end - start;
    const bool stalled_before = atomic_exchange(&pacing->last_stalled, stalled);
    pacing->last_end = end;
    /* One slow wake-up proves little, so a job that woke its workers must be the second to stall.
     */
    if (pace.finds_awake ? waited > shortest_stall : stalled && stalled_before)
        pacing->crowded_until = end + fmin(BACK_OFF * waited, longest_back_off);
}
