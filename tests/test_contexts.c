/* Choosing a device, the counters, and the buffer pool. */
#include "support/harness.h"

#include <stdlib.h>

static clt_status try_options(clt_context_options options, clt_device_info *device) {
    clt_context *made = NULL;
    const clt_status status = clt_context_create(&made, &options);
    if (status == CLT_OK && device)
        *device = *clt_context_device(made);
    clt_context_release(made);
    return status;
}

TEST(every_listed_device_opens_by_its_id) {
    clt_device_info devices[16];
    clt_device_info opened = {0};
    size_t count = 0;
    bool has_gpu = false;
    OK(clt_list_devices(devices, COUNT(devices), &count));
    assert_in_range(count, 1 + BUILT_WITH_OPENCL, BUILT_WITH_OPENCL ? COUNT(devices) : 1);
    for (size_t i = 0; i < count; i++) {
        OK(try_options((clt_context_options){.device = devices[i].id}, &opened));
        assert_string_equal(opened.name, devices[i].name);
        has_gpu |= devices[i].kind == CLT_DEVICE_GPU;
    }
    OK(try_options((clt_context_options){.device = "auto"}, &opened));
    assert_int_equal(opened.kind, has_gpu ? CLT_DEVICE_GPU : CLT_DEVICE_HOST);
    assert_int_equal(try_options((clt_context_options){.device = "gpu"}, NULL),
                     has_gpu ? CLT_OK : CLT_NO_DEVICE);
}

TEST(bad_options_are_refused) {
    REFUSED(try_options((clt_context_options){.device = "cuda"}, NULL), CLT_BAD_ARGUMENT, "'cuda'");
    REFUSED(try_options((clt_context_options){.device = "opencl:99"}, NULL), CLT_NO_DEVICE,
            BUILT_WITH_OPENCL ? "opencl:99" : "no OpenCL backend");
    REFUSED(try_options((clt_context_options){.device = "opencl:-1"}, NULL), CLT_BAD_ARGUMENT,
            "unknown");
    REFUSED(try_options((clt_context_options){"host", .threads = -1}, NULL), CLT_BAD_ARGUMENT,
            "threads");
    REFUSED(try_options((clt_context_options){"host", .isa = "mmx"}, NULL), CLT_NO_DEVICE, "'mmx'");
}

TEST(counters_follow_launches_copies_and_live_bytes) {
    const clt_stats before = clt_context_stats(context);
    const clt_tensor *input = counting(CLT_FLOAT32, SHAPE(100));
    clt_tensor *out = NULL;
    OK(clt_sub(&out, input, input, clt_none()));
    free(bytes_of(out));
    const clt_stats during = clt_context_stats(context);
    clt_release(out);
    assert_int_equal(during.launches - before.launches, 1);
    assert_int_equal(during.bytes_copied - before.bytes_copied, 800);
    assert_int_equal(during.bytes_live, 800);
    assert_int_equal(clt_context_stats(context).bytes_live, 400);
}

TEST(ops_allocate_nothing_beyond_their_result) {
    const shape large = SHAPE(8, 300, 300);
    const clt_tensor *integers = TENSOR(CLT_INT16, large, 3, 5);
    clt_tensor *floats = counting(CLT_FLOAT32, large);
    clt_tensor *out = FLOATS(large, 0);
    clt_tensor *indices = TENSOR(CLT_INT64, large, 0);
    clt_tensor **turned = slot();
    OK(clt_permute(turned, floats, INTS(0, 2, 1)));
    clt_context_trim(context);
    const uint64_t allocations = clt_context_stats(context).allocations;
    OK(clt_sub(&out, integers, *turned, clt_int(2)));
    OK(clt_floor_divide(&out, out, floats));
    OK(clt_max_pool2d(&out, &indices, *turned,
                      &(clt_pool_params){{3, 3}, {1, 1}, .padding = {1, 1}}));
    assert_int_equal(clt_context_stats(context).allocations, allocations);
    OK(clt_minimum(slot(), integers, floats));
    assert_int_equal(clt_context_stats(context).allocations, allocations + 1);
}

TEST(the_pool_reuses_buffers_and_keeps_to_its_cap) {
    const clt_context_options options = {clt_context_device(context)->id, .pool_bytes = 10000};
    clt_context *capped = NULL;
    clt_tensor *tensors[8];
    OK(clt_context_create(&capped, &options));
    for (int64_t size = 1000; size < 1020; size++) {
        OK(clt_empty(&tensors[0], capped, CLT_FLOAT32, INTS(size)));
        clt_release(tensors[0]);
    }
    assert_int_equal(clt_context_stats(capped).allocations, 1);
    for (size_t i = 0; i < COUNT(tensors); i++)
        OK(clt_empty(&tensors[i], capped, CLT_FLOAT32, INTS(1024)));
    for (size_t i = 0; i < COUNT(tensors); i++)
        clt_release(tensors[i]);
    assert_int_equal(clt_context_stats(capped).bytes_peak, 8 * 4096);
    assert_int_equal(clt_context_stats(capped).bytes_pooled, 2 * 4096);
    clt_context_trim(capped);
    assert_int_equal(clt_context_stats(capped).bytes_pooled, 0);
    clt_context_release(capped);
}

int main(void) {
    const struct CMUnitTest setup[] = {
        ENTRY(every_listed_device_opens_by_its_id),
        ENTRY(bad_options_are_refused),
    };
    const struct CMUnitTest contexts[] = {
        ENTRY(counters_follow_launches_copies_and_live_bytes),
        ENTRY(ops_allocate_nothing_beyond_their_result),
        ENTRY(the_pool_reuses_buffers_and_keeps_to_its_cap),
    };
    const int failures = RUN_TESTS(ON_HOST, setup);
    return failures + RUN_TESTS(EVERYWHERE, contexts) > 0;
}
