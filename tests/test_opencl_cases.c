/* Check mode's cases, from C. The program spoils a result by standing in for clEnqueueReadBuffer,
 * so no faulty kernel has to be compiled. */
#define CL_TARGET_OPENCL_VERSION 120

#include "support/harness.h"
#include "support/scratch.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static const float right = 12345, wrong = 12346;
static bool is_faulty;

__attribute__((visibility("default"))) cl_int
clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                    size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                    const cl_event *event_wait_list, cl_event *event) {
    __typeof__(&clEnqueueReadBuffer) real = dlsym(RTLD_NEXT, "clEnqueueReadBuffer");
    const cl_int code = real(command_queue, buffer, blocking_read, offset, size, ptr,
                             num_events_in_wait_list, event_wait_list, event);
    if (is_faulty && blocking_read && size == sizeof right && *(float *)ptr == right)
        *(float *)ptr = wrong;
    return code;
}

static clt_status subtract_on(clt_context *checked) {
    clt_tensor *x = MADE_BY(clt_full, checked, CLT_FLOAT32, INTS(1), clt_float(right + 5));
    return clt_sub_scalar(slot(), x, clt_int(5), clt_none());
}

TEST(a_mismatch_is_saved_where_it_is_asked_to_be_and_replays) {
    const clt_context_options options = {test_device(), .check = true};
    clt_context *checked = NULL;
    clt_device_info device = {0};
    OK(clt_context_create(&checked, &options));
    assert_string_equal(clt_last_case(), "");
    OK(clt_set_case_dir(checked, "saved"));
    is_faulty = true;
    REFUSED(subtract_on(checked), CLT_MISMATCH, "sub");
    char saved[4096] = "";
    snprintf(saved, sizeof saved, "%s", clt_last_case());
    assert_non_null(strstr(saved, "saved/"));

    OK(clt_set_case_dir(checked, NULL));
    REFUSED(subtract_on(checked), CLT_MISMATCH, "sub");
    assert_string_equal(clt_last_case(), "");

    REFUSED(clt_replay(saved, &options, NULL), CLT_MISMATCH, "sub");
    is_faulty = false;
    OK(clt_replay(saved, &options, &device));
    assert_string_equal(device.id, clt_context_device(checked)->id);
    clt_context_release(checked);
}

/* Both operands lie so far into the storage that the case holds only its end. */
TEST(a_case_keeps_views_of_one_storage_as_two_dtypes) {
    const clt_context_options options = {test_device(), .check = true};
    clt_context *checked = NULL;
    OK(clt_context_create(&checked, &options));
    OK(clt_set_case_dir(checked, "saved"));
    const clt_tensor *floats = MADE_BY(clt_full, checked, CLT_FLOAT32, INTS(50000), clt_int(0));
    const clt_tensor *bytes = MADE_BY(clt_view_dtype, floats, CLT_UINT8);
    clt_tensor *x = MADE_BY(clt_narrow, floats, 0, -1, 1);
    clt_tensor *five = MADE_BY(clt_narrow, bytes, 0, -7, 1);
    OK(clt_fill(x, clt_float(right + 5)));
    OK(clt_fill(five, clt_int(5)));
    HOLDS(MADE_BY(clt_sub, x, five, clt_none()), SHAPE(1), right);

    is_faulty = true;
    REFUSED(clt_sub(slot(), x, five, clt_none()), CLT_MISMATCH, "sub");
    char saved[4096] = "";
    snprintf(saved, sizeof saved, "%s", clt_last_case());
    REFUSED(clt_replay(saved, &options, NULL), CLT_MISMATCH, "uint8");
    is_faulty = false;
    OK(clt_replay(saved, &options, NULL));
    clt_context_release(checked);
}

int main(void) {
    const struct CMUnitTest cases[] = {
        ENTRY(a_mismatch_is_saved_where_it_is_asked_to_be_and_replays),
        ENTRY(a_case_keeps_views_of_one_storage_as_two_dtypes)};
    enter_scratch_folder();
    return RUN_TESTS(ON_HOST, cases) > 0;
}
