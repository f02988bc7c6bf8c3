/* The cores that the host's workers may run on. */
#include "os/workers.h"
#include "support/harness.h"

static cpu_set_t cores_of(pthread_t thread) {
    cpu_set_t cores;
    assert_int_equal(pthread_getaffinity_np(thread, sizeof cores, &cores), 0);
    return cores;
}

static void check_cores(pthread_t thread, const cpu_set_t *expected) {
    const cpu_set_t cores = cores_of(thread);
    assert_true(CPU_EQUAL(&cores, expected));
}

TEST(workers_lose_one_core_and_get_it_back) {
    const cpu_set_t all = cores_of(pthread_self());
    clt_workers workers;
    clt_workers_init(&workers, 2);
    assert_non_null(clt_start_workers(&workers));
    const bool kept_away = clt_keep_workers_away(&workers);
    assert_int_equal(kept_away, CPU_COUNT(&all) > 1);
    const cpu_set_t left = cores_of(workers.ids[1]);
    assert_int_equal(CPU_COUNT(&left), CPU_COUNT(&all) - kept_away);
    check_cores(pthread_self(), &all);
    assert_false(clt_keep_workers_away(&workers));
    if (kept_away)
        clt_let_workers_back(&workers);
    check_cores(workers.ids[1], &all);
    clt_workers_destroy(&workers);
}

TEST(a_worker_that_someone_has_pinned_stays_so) {
    clt_workers workers;
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    clt_workers_init(&workers, 2);
    assert_non_null(clt_start_workers(&workers));
    assert_int_equal(pthread_setaffinity_np(workers.ids[1], sizeof one, &one), 0);
    assert_false(clt_keep_workers_away(&workers));
    check_cores(workers.ids[1], &one);
    clt_workers_destroy(&workers);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(workers_lose_one_core_and_get_it_back),
                                       cmocka_unit_test(a_worker_that_someone_has_pinned_stays_so)};
    return cmocka_run_group_tests(tests, NULL, NULL) > 0;
}
