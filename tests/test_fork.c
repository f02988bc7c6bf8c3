/* What a forked child can do, even if another thread was inside the library at the time. */
#include "support/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORKS = 20, SECONDS_TO_HANG = 20 };

static _Atomic bool stop;

static void *keep_busy(void *input) {
    while (!stop) {
        clt_tensor *sum = NULL;
        (void)clt_add(&sum, input, input, clt_none());
        clt_release(sum);
    }
    return NULL;
}

static void check_in_children(bool (*check)(clt_tensor *), clt_tensor *tensor) {
    pthread_t busy;
    int status = 0;
    stop = false;
    assert_int_equal(pthread_create(&busy, NULL, keep_busy, FLOATS(SHAPE(4), 1)), 0);
    for (int i = 0; i < FORKS && status == 0; i++) {
        fflush(NULL);
        const pid_t child = fork();
        if (child == 0) {
            alarm(SECONDS_TO_HANG);
            _exit(!check(tensor));
        }
        if (child < 0 || waitpid(child, &status, 0) != child)
            status = -1;
    }
    stop = true;
    pthread_join(busy, NULL);
    assert_int_equal(status, 0);
}

static bool sums_to_four(clt_tensor *twos) {
    clt_tensor *sum = NULL;
    void *data = NULL;
    return clt_add(&sum, twos, twos, clt_none()) == CLT_OK && clt_data(&data, sum) == CLT_OK &&
           ((float *)data)[clt_numel(sum) - 1] == 4;
}

TEST(a_child_can_use_a_host_context) {
    clt_tensor *large = FLOATS(SHAPE(1 << 19), 1);
    OK(clt_add(&large, large, large, clt_none())); /* starts the workers */
    check_in_children(sums_to_four, large);
}

static bool is_refused(clt_status status) {
    return status == CLT_DEVICE_ERROR && strstr(clt_last_error(), "forked");
}

static bool is_refused_everything(clt_tensor *tensor) {
    clt_tensor *made = NULL;
    clt_context *opened = NULL;
    clt_opencl_handles handles;
    double data[4] = {0};
    const bool refused = is_refused(clt_add(&tensor, tensor, tensor, clt_none())) &&
                         is_refused(clt_minimum(&made, tensor, tensor)) &&
                         is_refused(clt_fill(tensor, clt_int(1))) &&
                         is_refused(clt_download(tensor, data, sizeof data)) &&
                         is_refused(clt_upload(tensor, data, sizeof data)) &&
                         is_refused(clt_synchronize(context)) &&
                         is_refused(clt_opencl_handles_of(&handles, context)) &&
                         is_refused(clt_context_create(&opened, &(clt_context_options){"opencl"}));
    clt_release(tensor);
    clt_context_trim(context);
    clt_context_release(context);
    return refused && clt_context_create(&opened, &(clt_context_options){"auto"}) == CLT_OK &&
           clt_full(&made, opened, CLT_FLOAT32, INTS(3), clt_int(2)) == CLT_OK &&
           sums_to_four(made);
}

TEST(a_child_gets_errors_from_an_opencl_context_and_can_use_the_host) {
    clt_tensor *tensor = TENSOR(CLT_FLOAT64, SHAPE(4), 1); /* the mobile profile falls back */
    OK(clt_opencl_sub_buffer(&(clt_opencl_region){0}, tensor));
    check_in_children(is_refused_everything, tensor);
    OK(clt_add(&tensor, tensor, tensor, clt_none()));
    HOLDS(tensor, SHAPE(4), 2);
}

int main(void) {
    const struct CMUnitTest host[] = {ENTRY(a_child_can_use_a_host_context)};
    const struct CMUnitTest opencl[] = {
        ENTRY(a_child_gets_errors_from_an_opencl_context_and_can_use_the_host)};
    const int failures = RUN_TESTS(ON_HOST, host);
    return failures + RUN_TESTS(ON_OPENCL | NOT_GPU, opencl) > 0;
}
