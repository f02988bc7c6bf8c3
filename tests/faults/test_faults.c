/* Fails each allocation, OpenCL call and kernel in turn, in every kind of work. */
#define CL_TARGET_OPENCL_VERSION 120

#include "layer.h"
#include "support/scratch.h"
#include "table_calls.h"

#include <CL/cl.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

#define TRY(call)                         \
    do {                                  \
        const clt_status tried_ = (call); \
        if (tried_ != CLT_OK)             \
            return tried_;                \
    } while (0)

enum { MOST_FAMILIES = 32 };

/* Returns false if no call of the op was found. */
static bool sweep_op(const clt_op *op, clt_dtype dtype) {
    table_call call;
    if (!find_call(&call, op, dtype))
        return false;
    const work job = work_of(&call);
    assert_true(sweep(&job) > 0);
    return true;
}

TEST(every_op) {
    /* float64 takes the fallback under the mobile profile. */
    const bool falls_back = !clt_context_device(context)->float64;
    bool used[MOST_FAMILIES] = {0};
    bool covered[MOST_FAMILIES] = {0};
    for (size_t i = 0; i < clt_op_count(); i++) {
        const clt_op *op = clt_op_at(i);
        bool found = sweep_op(op, falls_back ? CLT_FLOAT64 : CLT_FLOAT32);
        if (!falls_back && (on_host() || op->family == CLT_FAMILY_ELEMENTWISE))
            found |= sweep_op(op, CLT_INT32);
        if (!found && !falls_back)
            printf("table_calls.c has no arguments for %s\n", op->name);
        used[op->family] = true;
        covered[op->family] |= found;
    }
    assert_memory_equal(covered, used, sizeof used);
}

TEST(the_first_op_of_each_family) {
    bool covered[MOST_FAMILIES] = {0};
    for (size_t i = 0; i < clt_op_count(); i++) {
        const clt_op *op = clt_op_at(i);
        covered[op->family] = covered[op->family] || sweep_op(op, CLT_FLOAT32);
    }
}

static void sweep_on(const char *name, clt_status (*run)(clt_tensor **, const void *),
                     const clt_tensor *input, bool is_slow) {
    assert_true(sweep(&(work){name, run, input, {input}, is_slow}) > 0);
}

#define SWEEP(run, input) sweep_on(#run, run, input, false)
#define SWEEP_SLOWLY(run, input) sweep_on(#run, run, input, true)

/* The flag that the first division sets must not fail the second, whatever happens between. */
static clt_status divide_by_zero_and_by_one(clt_tensor **results, const void *has_zero) {
    TRY(clt_full(&results[0], context, CLT_INT32, INTS(6), clt_int(1)));
    TRY(clt_floor_divide(&results[1], has_zero, results[0]));
    const clt_status status = clt_floor_divide(&results[2], results[0], has_zero);
    assert_int_not_equal(status, CLT_OK);
    return status == CLT_ZERO_DIVISION ? CLT_OK : status;
}

static clt_status write_to_overlapping_outs(clt_tensor **results, const void *square) {
    TRY(clt_cast(&results[0], square, CLT_FLOAT32));
    TRY(clt_permute(&results[1], results[0], INTS(1, 0)));
    TRY(clt_sub(&results[0], results[0], results[1], clt_none()));
    TRY(clt_empty(&results[2], context, CLT_FLOAT32, INTS(0, 0)));
    TRY(clt_set_resize_mode(results[2], CLT_RESIZE_UNBOUNDED));
    return clt_minimum(&results[2], results[0], results[1]);
}

static clt_status move_strided_data(clt_tensor **results, const void *square) {
    const float values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    TRY(clt_arange(&results[0], context, CLT_FLOAT32, clt_none(), clt_int(18), clt_none()));
    TRY(clt_as_strided(&results[1], results[0], 2, (int64_t[]){3, 3}, (int64_t[]){2, 3}, 0));
    TRY(clt_upload(results[1], values, sizeof values));
    TRY(clt_to_context(&results[2], results[1], reference));
    TRY(clt_copy(results[2], square));
    return clt_copy(results[1], results[2]);
}

static clt_status make_eye_and_linspace(clt_tensor **results, const void *square) {
    TRY(clt_eye(&results[0], context, CLT_FLOAT32, clt_sizes(square)[0], 4));
    return clt_linspace(&results[1], context, CLT_FLOAT32, clt_int(0), clt_int(1),
                        clt_numel(square));
}

static clt_status move_much_data(clt_tensor **results, const void *large) {
    return clt_to_context(&results[0], large, context);
}

static clt_status save_and_load(clt_tensor **results, const void *square) {
    TRY(clt_save(square, "a.npy"));
    TRY(clt_load(&results[0], context, "a.npy"));
    TRY(clt_save(square, "b.safetensors"));
    TRY(clt_load(&results[1], context, "b.safetensors:0"));
    clt_comparison found;
    TRY(clt_compare(&found, results[0], results[1], NULL));
    assert_true(found.agree);
    clt_dump *dump = NULL;
    TRY(clt_dump_open(&dump, "."));
    assert_int_equal(clt_dump_count(dump), 2);
    const clt_status status = clt_dump_compare(&found, context, dump, 0, dump, 1, NULL);
    clt_dump_close(dump);
    assert_int_equal(found.agree, status == CLT_OK);
    return status;
}

static clt_status replace_through_a_link(clt_tensor **results, const void *square) {
    TRY(clt_save(square, ".link"));
    return clt_load(&results[0], context, "a.npy");
}

TEST(outs_transfers_and_files) {
    const clt_tensor *square = counting(CLT_FLOAT32, SHAPE(3, 3));
    clt_tensor **large = slot();
    OK(clt_arange(large, reference, CLT_INT32, clt_none(), clt_int((2 << 20) + 9), clt_none()));
    SWEEP(divide_by_zero_and_by_one, counting(CLT_INT32, SHAPE(6)));
    SWEEP(write_to_overlapping_outs, square);
    SWEEP(move_strided_data, square);
    SWEEP(make_eye_and_linspace, square);
    SWEEP(move_much_data, *large);
    SWEEP(save_and_load, square);
    assert_int_equal(symlink("a.npy", ".link"), 0);
    SWEEP(replace_through_a_link, square);
    assert_int_equal(unlink(".link"), 0);
}

static clt_status share_with_opencl(clt_tensor **results, const void *square) {
    clt_opencl_region region;
    cl_event event = NULL;
    TRY(clt_sub_scalar(&results[0], square, clt_int(1), clt_none()));
    TRY(clt_opencl_sub_buffer(&region, results[0]));
    TRY(clt_opencl_wrap(&results[1], context, CLT_FLOAT32, INTS(4),
                        &(clt_opencl_memory){region.buffer, .offset = 2}));
    TRY(clt_opencl_record_event(&event, context));
    const clt_status status = clt_opencl_wait_for(context, 1, &event);
    clReleaseEvent(event);
    return status;
}

TEST(buffers_and_events) {
    SWEEP(share_with_opencl, counting(CLT_FLOAT32, SHAPE(3, 3)));
}

static clt_status double_in(clt_tensor **results, const clt_tensor *input, clt_context *fresh) {
    clt_status status = clt_to_context(&results[0], input, fresh);
    if (status == CLT_OK)
        status = clt_add(&results[1], results[0], results[0], clt_none());
    clt_context_release(fresh);
    return status;
}

/* The input is large enough to start the workers. */
static clt_status open_the_host(clt_tensor **results, const void *input) {
    clt_context *fresh = NULL;
    TRY(clt_context_create(&fresh, &(clt_context_options){"host", .threads = 2}));
    return double_in(results, input, fresh);
}

/* With no cache, it compiles and probes its kernel each time. */
static clt_status open_a_device(clt_tensor **results, const void *input) {
    clt_context *fresh = NULL;
    TRY(clt_context_create(&fresh, &(clt_context_options){test_device(), .cache_dir = ""}));
    return double_in(results, input, fresh);
}

static clt_status adopt_with_cache_and_checks(clt_tensor **results, const void *input) {
    clt_opencl_handles handles;
    clt_context *fresh = NULL;
    TRY(clt_opencl_handles_of(&handles, context));
    TRY(clt_opencl_adopt(&fresh, handles.queue,
                         &(clt_context_options){.cache_dir = "cache", .check = true}));
    return double_in(results, input, fresh);
}

TEST(making_contexts) {
    clt_tensor **small = slot();
    clt_tensor **large = slot();
    OK(clt_full(small, reference, CLT_FLOAT32, INTS(5), clt_int(3)));
    OK(clt_full(large, reference, CLT_FLOAT32, INTS(1 << 19), clt_int(3)));
    SWEEP(open_the_host, *large);
    SWEEP_SLOWLY(open_a_device, *small);
    SWEEP_SLOWLY(adopt_with_cache_and_checks, *small);
}

TEST(a_failed_kernel_loses_its_result_and_what_depends_on_it) {
    const clt_tensor *input = FLOATS(SHAPE(2), 5);
    clt_tensor **earlier = slot();
    clt_tensor **derived = slot();
    clt_tensor **view = slot();
    clt_tensor *failed = NULL;
    float data[2];
    OK(clt_add(earlier, input, input, clt_none()));
    start_watching(ONE_KERNEL, 0);
    OK(clt_add(&failed, input, input, clt_none()));
    assert_non_null(stop_watching());
    OK(clt_add(derived, failed, input, clt_none()));

    HOLDS(*earlier, SHAPE(2), 10);
    REFUSED(clt_synchronize(context), CLT_DEVICE_ERROR, "CL_OUT_OF_RESOURCES");
    OK(clt_synchronize(context));
    OK(clt_narrow(view, failed, 0, 1, 1));
    REFUSED(clt_download(failed, data, sizeof data), CLT_DEVICE_ERROR, "lost");
    REFUSED(clt_download(*derived, data, sizeof data), CLT_DEVICE_ERROR, "lost");
    REFUSED(clt_item(&(clt_scalar){0}, *view), CLT_DEVICE_ERROR, "lost");
    REFUSED(clt_add(slot(), input, failed, clt_none()), CLT_DEVICE_ERROR, "lost");
    REFUSED(clt_cast(slot(), failed, CLT_FLOAT64), CLT_DEVICE_ERROR, "lost");
    REFUSED(clt_opencl_root_buffer(&(clt_opencl_region){0}, failed), CLT_DEVICE_ERROR, "lost");
    clt_release(failed);
    HOLDS(input, SHAPE(2), 5);
}

/* Most kernels of a long run have receipts in place of events. */
TEST(a_kernel_that_fails_in_a_long_run_loses_what_follows_and_no_more) {
    static const int failing_steps[] = {8, 9, 255, 700, 1499};
    enum { STEPS = 1500 };
    const clt_tensor *one = FLOATS(SHAPE(2), 1);
    for (size_t i = 0; i < sizeof failing_steps / sizeof *failing_steps; i++) {
        clt_tensor *before = NULL;
        clt_tensor *after = NULL;
        OK(clt_add(&before, one, one, clt_none()));
        OK(clt_add(&after, one, one, clt_none()));
        OK(clt_synchronize(context));
        for (int step = 0; step < failing_steps[i]; step++)
            OK(clt_add(&before, before, one, clt_none()));
        start_watching(ONE_KERNEL, 0);
        clt_status status = clt_add(&after, after, one, clt_none());
        assert_non_null(stop_watching());
        for (int step = failing_steps[i] + 1; step < STEPS && status == CLT_OK; step++)
            status = clt_add(&after, after, one, clt_none());
        assert_int_equal(status == CLT_OK ? clt_synchronize(context) : status, CLT_DEVICE_ERROR);

        float data[2];
        REFUSED(clt_download(after, data, sizeof data), CLT_DEVICE_ERROR, "lost");
        HOLDS(before, SHAPE(2), 2 + failing_steps[i]);
        clt_release(before);
        clt_release(after);
    }
}

TEST(an_upload_behind_a_failed_kernel_is_not_lost) {
    const clt_tensor *input = FLOATS(SHAPE(2), 5);
    clt_tensor **failed = slot();
    OK(clt_add(slot(), input, input, clt_none()));
    start_watching(ONE_KERNEL, 0);
    OK(clt_add(failed, input, input, clt_none()));
    assert_non_null(stop_watching());
    const clt_tensor *uploaded = FLOATS(SHAPE(2), 3, 4);
    REFUSED(clt_synchronize(context), CLT_DEVICE_ERROR, "CL_OUT_OF_RESOURCES");
    HOLDS(uploaded, SHAPE(2), 3, 4);
}

/* Returns the number of failures. */
static int run_all(void) {
    const struct CMUnitTest general[] = {ENTRY(every_op), ENTRY(outs_transfers_and_files)};
    const struct CMUnitTest tuned[] = {ENTRY(the_first_op_of_each_family)};
    const struct CMUnitTest opencl[] = {
        ENTRY(buffers_and_events),
        ENTRY(a_failed_kernel_loses_its_result_and_what_depends_on_it),
        ENTRY(a_kernel_that_fails_in_a_long_run_loses_what_follows_and_no_more),
        ENTRY(an_upload_behind_a_failed_kernel_is_not_lost),
    };
    const struct CMUnitTest contexts[] = {ENTRY(making_contexts)};
    int failures = RUN_TESTS(ON_HOST | ON_INTERPRETER | NOT_GPU, general);
    failures += RUN_TESTS(ON_SPECIALIZED | NOT_MOBILE, tuned);
    failures += RUN_TESTS(ON_INTERPRETER, opencl);
    return failures + RUN_TESTS(ON_OPENCL | NOT_GPU | NOT_MOBILE, contexts);
}

int main(void) {
    mallopt(M_PERTURB, 0x5a); /* so that freed or unwritten memory is never right */
    enter_scratch_folder();
    return run_all() > 0;
}
