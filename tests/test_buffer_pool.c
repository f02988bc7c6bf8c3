/* The pool keeps what a program reuses, and little else. Its buffers are never touched here, so
 * they take no memory. The clock is this program's own. */
#include "support/harness.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20, ALLOWANCE = 64 * MIB };

static time_t coarse_seconds = 1000;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now) {
    *now = (struct timespec){.tv_sec = coarse_seconds};
    return clock == CLOCK_MONOTONIC_COARSE ? 0 : (int)syscall(SYS_clock_gettime, clock, now);
}

static clt_context *own;

static int open_own(void **state) {
    (void)state;
    return clt_context_create(&own, &(clt_context_options){.device = "host"});
}

static int close_own(void **state) {
    (void)state;
    clt_context_release(own);
    return 0;
}

static clt_tensor *buffer_of(int64_t mebibytes) {
    clt_tensor *tensor = NULL;
    OK(clt_empty(&tensor, own, CLT_UINT8, INTS(mebibytes * MIB)));
    return tensor;
}

/* Two at once, and then others in turn, as a model's layers would. Returns the new allocations. */
static uint64_t run_step(void) {
    const uint64_t before = clt_context_stats(own).allocations;
    clt_tensor *pair[] = {buffer_of(72), buffer_of(72)};
    clt_release(pair[0]);
    clt_release(pair[1]);
    for (int64_t mebibytes = 8; mebibytes <= 56; mebibytes += 16)
        clt_release(buffer_of(mebibytes));
    return clt_context_stats(own).allocations - before;
}

TEST(sizes_that_never_come_back_are_not_kept) {
    for (int64_t mebibytes = 10; mebibytes < 1000; mebibytes += mebibytes / 3) {
        clt_release(buffer_of(mebibytes));
        assert_in_range(clt_context_stats(own).bytes_pooled, 0, ALLOWANCE);
    }
}

TEST(a_repeated_step_allocates_nothing_from_its_third_time) {
    assert_int_equal(run_step(), 6);
    run_step();
    assert_int_equal(run_step(), 0);
    assert_int_equal(run_step(), 0);
}

TEST(buffers_that_lie_unused_are_given_up) {
    run_step();
    run_step();
    assert_true(clt_context_stats(own).bytes_pooled > 4L * ALLOWANCE);
    coarse_seconds += 60;
    clt_release(buffer_of(1));
    assert_in_range(clt_context_stats(own).bytes_pooled, MIB, ALLOWANCE);
}

TEST(the_pool_keeps_to_an_eighth_of_what_the_process_may_use) {
    struct rlimit usual;
    getrlimit(RLIMIT_DATA, &usual);
    assert_int_equal(setrlimit(RLIMIT_DATA, &(struct rlimit){1024L * MIB, usual.rlim_max}), 0);
    clt_context_release(own);
    const int opened = open_own(NULL);
    setrlimit(RLIMIT_DATA, &usual);
    assert_int_equal(opened, 0);
    for (int step = 0; step < 4; step++) {
        run_step();
        assert_in_range(clt_context_stats(own).bytes_pooled, 1, 128 * MIB);
    }
}

#define WITH_OWN_CONTEXT(name) cmocka_unit_test_setup_teardown(name, open_own, close_own)

int main(void) {
    const struct CMUnitTest pools[] = {
        WITH_OWN_CONTEXT(sizes_that_never_come_back_are_not_kept),
        WITH_OWN_CONTEXT(a_repeated_step_allocates_nothing_from_its_third_time),
        WITH_OWN_CONTEXT(buffers_that_lie_unused_are_given_up),
        WITH_OWN_CONTEXT(the_pool_keeps_to_an_eighth_of_what_the_process_may_use),
    };
    return cmocka_run_group_tests(pools, NULL, NULL);
}
