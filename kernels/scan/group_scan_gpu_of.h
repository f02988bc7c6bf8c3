/* Template: prefix sums across a work-group of at least CLT_SCAN_RUN work-items, with two barriers.
 * Its parameter is CLT_SCANNED, an unsigned type. */
#include "kernels/scan/scan.h"

/* Returns the sum of the values of the work-items before this one. Every work-item must call it,
 * with the same room for CLT_GROUP_SCAN_VALUES. */
CLT_INLINE CLT_SCANNED CLT_FN(scan_group)(CLT_SCANNED value, local CLT_SCANNED *room) {
    /* The gap after each run keeps the runs in different banks. */
    enum { RUNS = GROUP_SIZE / CLT_SCAN_RUN, PITCH = CLT_SCAN_RUN + 1 };
    local CLT_SCANNED *values = room;
    local CLT_SCANNED *sums_in_run = values + RUNS * PITCH;
    local CLT_SCANNED *run_totals = sums_in_run + RUNS * PITCH;
    const uint local_id = get_local_id(0);
    const uint own_run = local_id / CLT_SCAN_RUN;
    values[local_id + own_run] = value;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (local_id < RUNS) {
        /* All the loads come first, so that none waits for a store. */
        CLT_SCANNED run[CLT_SCAN_RUN];
        CLT_UNROLL
        for (uint i = 0; i < CLT_SCAN_RUN; i++)
            run[i] = values[local_id * PITCH + i];
        CLT_SCANNED total = 0;
        CLT_UNROLL
        for (uint i = 0; i < CLT_SCAN_RUN; i++) {
            sums_in_run[local_id * PITCH + i] = total;
            total += run[i];
        }
        run_totals[local_id] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    CLT_SCANNED sum = sums_in_run[local_id + own_run];
    CLT_UNROLL
    for (uint run = 0; run + 1 < RUNS; run++) {
        const CLT_SCANNED total = run_totals[run];
        sum += run < own_run ? total : 0;
    }
    return sum;
}
