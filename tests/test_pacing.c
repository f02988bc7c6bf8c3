/* When the host's jobs are shared, and when its workers spin. The clock here is imaginary. */
#include "os/pacing.h"
#include "support/harness.h"

enum { THREADS = 4, TINY = 64 << 10, SHORT = 1 << 20, MEDIUM = 16 << 20, VAST = 1 << 30 };

#define NO_GAP 1e-6
#define PAUSE 0.01
#define STALL 0.004

typedef struct {
    clt_pacing pacing;
    double now;
} timeline;

/* After the gap, the caller works for 50 microseconds, and then waits for the workers. */
static clt_pace run_job(timeline *time, double gap, int64_t work, double wait) {
    const double start = time->now + gap;
    const clt_pace pace = clt_pace_job(&time->pacing, work, THREADS, start);
    time->now = start + 50e-6 + wait;
    clt_record_job(&time->pacing, pace, start, start + 50e-6, time->now);
    return pace;
}

#define EXPECT(pace_of_job, shared, spinning)     \
    do {                                          \
        const clt_pace pace = pace_of_job;        \
        assert_int_equal(pace.is_shared, shared); \
        assert_int_equal(pace.spins, spinning);   \
    } while (0)

TEST(a_tiny_job_or_a_single_thread_shares_nothing) {
    assert_false(clt_may_share(TINY, THREADS));
    assert_false(clt_may_share(VAST, 1));
    assert_true(clt_may_share(SHORT, THREADS));
}

TEST(a_job_on_its_own_is_shared_only_if_it_pays_for_waking) {
    timeline time = {0};
    EXPECT(run_job(&time, PAUSE, SHORT, 0), false, false);
    EXPECT(run_job(&time, PAUSE, MEDIUM, 0), true, false);
}

TEST(workers_spin_through_a_burst_of_short_jobs_but_not_after_a_long_one) {
    timeline time = {0};
    EXPECT(run_job(&time, PAUSE, SHORT, 0), false, false);
    EXPECT(run_job(&time, NO_GAP, SHORT, 0), true, true);
    EXPECT(run_job(&time, NO_GAP, SHORT, 0), true, true);
    EXPECT(run_job(&time, NO_GAP, VAST, 0), true, false);
}

TEST(a_stall_sends_spinning_workers_to_sleep_for_a_while) {
    timeline time = {0};
    run_job(&time, PAUSE, SHORT, 0);
    run_job(&time, NO_GAP, SHORT, 0);
    EXPECT(run_job(&time, NO_GAP, SHORT, STALL), true, true);
    EXPECT(run_job(&time, NO_GAP, SHORT, 0), true, false); /* which is what tells them */
    EXPECT(run_job(&time, NO_GAP, MEDIUM, 0), false, false);
    EXPECT(run_job(&time, NO_GAP, VAST, 0), true, false);
    run_job(&time, 0.3, SHORT, 0);
    EXPECT(run_job(&time, NO_GAP, SHORT, 0), true, true);
}

TEST(it_takes_two_slow_wake_ups_in_a_row_to_show_crowding) {
    timeline time = {0};
    run_job(&time, PAUSE, MEDIUM, STALL);
    EXPECT(run_job(&time, PAUSE, MEDIUM, 0), true, false);
    run_job(&time, PAUSE, MEDIUM, STALL);
    EXPECT(run_job(&time, PAUSE, MEDIUM, STALL), true, false);
    EXPECT(run_job(&time, PAUSE, MEDIUM, 0), false, false);
}

int main(void) {
    const struct CMUnitTest pacing[] = {
        cmocka_unit_test(a_tiny_job_or_a_single_thread_shares_nothing),
        cmocka_unit_test(a_job_on_its_own_is_shared_only_if_it_pays_for_waking),
        cmocka_unit_test(workers_spin_through_a_burst_of_short_jobs_but_not_after_a_long_one),
        cmocka_unit_test(a_stall_sends_spinning_workers_to_sleep_for_a_while),
        cmocka_unit_test(it_takes_two_slow_wake_ups_in_a_row_to_show_crowding),
    };
    return cmocka_run_group_tests(pacing, NULL, NULL) > 0;
}
