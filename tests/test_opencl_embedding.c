/* Running on the caller's queue and buffers, and exchanging events with the caller's queues. */
#define CL_TARGET_OPENCL_VERSION 120

#include "support/harness.h"

#include <CL/cl.h>
#include <stdalign.h>
#include <string.h>
#include <unistd.h>

#define CL_OK(call) assert_int_equal(call, CL_SUCCESS)

static clt_opencl_handles handles(void) {
    clt_opencl_handles found;
    OK(clt_opencl_handles_of(&found, context));
    return found;
}

/* int32 0, 1, 2 and so on. */
static cl_mem counting_buffer(cl_context owner, cl_mem_flags flags, int count) {
    int32_t values[1024];
    for (int i = 0; i < count; i++)
        values[i] = i;
    cl_mem buffer =
        clCreateBuffer(owner, flags | CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
    assert_non_null(buffer);
    return buffer;
}

static cl_mem sub_buffer(cl_mem parent, size_t first, size_t count) {
    const cl_buffer_region region = {first * sizeof(int32_t), count * sizeof(int32_t)};
    cl_mem buffer = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_non_null(buffer);
    return buffer;
}

static clt_tensor *wrap(clt_dtype dtype, shape extents, clt_opencl_memory memory) {
    clt_tensor **tensor = slot();
    OK(clt_opencl_wrap(tensor, context, dtype, extents.rank, extents.sizes, &memory));
    return *tensor;
}

static int32_t element_of(cl_command_queue queue, cl_mem buffer, size_t index, cl_event after) {
    int32_t value = 0;
    CL_OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                              after != NULL, after ? &after : NULL, NULL));
    return value;
}

TEST(ops_read_and_write_a_strided_part_of_a_buffer_in_place) {
    cl_mem buffer = counting_buffer(handles().context, 0, 12);
    const uint64_t peak = clt_context_stats(context).bytes_peak;
    clt_tensor *part =
        wrap(CLT_INT32, SHAPE(2, 2), (clt_opencl_memory){buffer, 5, (int64_t[]){1, 5}});
    OK(clt_add_scalar(&part, part, clt_int(100), clt_none()));
    assert_int_equal(clt_context_stats(context).bytes_peak, peak);
    assert_int_equal(element_of(handles().queue, buffer, 11, NULL), 111);
    const clt_tensor *whole = wrap(CLT_INT32, SHAPE(12), (clt_opencl_memory){buffer});
    clReleaseMemObject(buffer);
    HOLDS(part, SHAPE(2, 2), 105, 110, 106, 111);
    HOLDS(whole, SHAPE(12), 0, 1, 2, 3, 4, 105, 106, 7, 8, 9, 110, 111);
}

TEST(a_sub_buffer_is_a_view_of_its_parent) {
    cl_mem parent = counting_buffer(handles().context, 0, 1024);
    cl_mem child = sub_buffer(parent, 256, 8);
    clt_tensor *piece = wrap(CLT_INT32, SHAPE(3), (clt_opencl_memory){child, 5});
    REFUSED(clt_opencl_wrap(slot(), context, CLT_INT32, INTS(4), &(clt_opencl_memory){child, 5}),
            CLT_BAD_INDEX, "ends at byte 36, but the buffer has 32");
    OK(clt_synchronize(context));
    clReleaseMemObject(child);
    clt_opencl_region region;
    OK(clt_opencl_root_buffer(&region, piece));
    assert_ptr_equal(region.buffer, parent);
    assert_int_equal(region.offset, 261);
    OK(clt_opencl_sub_buffer(&region, piece));
    assert_int_equal(element_of(handles().queue, region.buffer, region.offset, NULL), 261);
    OK(clt_sub(&piece, piece, wrap(CLT_INT32, SHAPE(3), (clt_opencl_memory){parent}), clt_none()));
    clReleaseMemObject(parent);
    HOLDS(piece, SHAPE(3), 261);
}

TEST(two_tensors_over_one_buffer_are_known_to_overlap) {
    cl_mem buffer = counting_buffer(handles().context, 0, 1001);
    const clt_tensor *from = wrap(CLT_INT32, SHAPE(1000), (clt_opencl_memory){buffer, 0});
    clt_tensor *to = wrap(CLT_INT32, SHAPE(1000), (clt_opencl_memory){buffer, 1});
    clReleaseMemObject(buffer);
    OK(clt_copy(to, from));
    SAME(to, counting(CLT_INT32, SHAPE(1000)));
}

TEST(separate_buffers_are_known_not_to_overlap) {
    cl_mem buffers[] = {counting_buffer(handles().context, 0, 1024),
                        counting_buffer(handles().context, 0, 1024)};
    clt_tensor *to = wrap(CLT_INT32, SHAPE(1000), (clt_opencl_memory){buffers[0]});
    const clt_tensor *from = wrap(CLT_INT32, SHAPE(1000), (clt_opencl_memory){buffers[1], 3});
    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    const uint64_t launches = clt_context_stats(context).launches;
    OK(clt_copy(to, from));
    assert_int_equal(clt_context_stats(context).launches, launches + 1);
    SAME(to, from);
}

/* Under the mobile profile, this is the fallback mapping one buffer for two dtypes. */
TEST(one_buffer_can_hold_two_dtypes) {
    cl_mem buffer = counting_buffer(handles().context, 0, 12);
    const clt_tensor *integers = wrap(CLT_INT32, SHAPE(3), (clt_opencl_memory){buffer, 1});
    clt_tensor *doubles = wrap(CLT_FLOAT64, SHAPE(3), (clt_opencl_memory){buffer, 3});
    clReleaseMemObject(buffer);
    OK(clt_copy(doubles, integers));
    HOLDS(doubles, SHAPE(3), 1, 2, 3);
}

static void CL_CALLBACK note_destroyed(cl_mem buffer, void *destroyed) {
    (void)buffer;
    *(_Atomic bool *)destroyed = true;
}

TEST(a_buffer_lives_until_its_last_view_is_released) {
    static _Atomic bool destroyed;
    destroyed = false;
    cl_mem buffer = counting_buffer(handles().context, 0, 8);
    CL_OK(clSetMemObjectDestructorCallback(buffer, note_destroyed, (void *)&destroyed));
    clt_tensor *tensor = NULL;
    clt_tensor *view = NULL;
    OK(clt_opencl_wrap(&tensor, context, CLT_INT32, INTS(8), &(clt_opencl_memory){buffer}));
    OK(clt_narrow(&view, tensor, 0, 6, 2));
    clReleaseMemObject(buffer);
    clt_release(tensor);
    HOLDS(view, SHAPE(2), 6, 7);
    assert_false(destroyed);
    clt_release(view);
    for (int waited = 0; waited < 5000 && !destroyed; waited++)
        usleep(1000);
    assert_true(destroyed);
}

TEST(a_buffer_over_host_memory_needs_only_16_byte_alignment) {
    static alignas(128) float memory[4 + 4099];
    for (int i = 0; i < 4099; i++)
        memory[4 + i] = (float)i;
    cl_mem buffer = clCreateBuffer(handles().context, CL_MEM_USE_HOST_PTR, 4099 * sizeof(float),
                                   memory + 4, NULL);
    clt_tensor *tensor = wrap(CLT_FLOAT32, SHAPE(4099), (clt_opencl_memory){buffer});
    clReleaseMemObject(buffer);
    OK(clt_minimum(&tensor, tensor, tensor));
    SAME(tensor, counting(CLT_FLOAT32, SHAPE(4099)));
    buffer = clCreateBuffer(handles().context, CL_MEM_USE_HOST_PTR, 8, memory + 1, NULL);
    REFUSED(clt_opencl_wrap(slot(), context, CLT_FLOAT32, INTS(2), &(clt_opencl_memory){buffer}),
            CLT_BAD_ARGUMENT, "not aligned to 16");
    clReleaseMemObject(buffer);
}

static clt_status try_wrap(int64_t size, clt_opencl_memory memory) {
    return clt_opencl_wrap(slot(), context, CLT_INT32, 1, &size, &memory);
}

TEST(buffers_that_cannot_be_used_are_refused) {
    const clt_opencl_handles own = handles();
    cl_context other = clCreateContext(NULL, 1, &own.device, NULL, NULL, NULL);
    cl_mem buffers[] = {counting_buffer(own.context, CL_MEM_READ_ONLY, 8),
                        counting_buffer(own.context, CL_MEM_WRITE_ONLY, 8),
                        counting_buffer(other, 0, 8)};
    cl_mem plain = buffers[0];
    REFUSED(try_wrap(1, (clt_opencl_memory){NULL}), CLT_BAD_ARGUMENT, "buffer is NULL");
    REFUSED(try_wrap(9, (clt_opencl_memory){plain}), CLT_BAD_INDEX, "36, but the buffer has 32");
    REFUSED(try_wrap(1, (clt_opencl_memory){plain, -1}), CLT_BAD_INDEX, "offset is -1");
    REFUSED(try_wrap(1, (clt_opencl_memory){plain, INT64_MAX}), CLT_BAD_INDEX, "offset");
    REFUSED(try_wrap(3, (clt_opencl_memory){plain, 0, (int64_t[]){4}}), CLT_BAD_INDEX, "36");
    assert_int_not_equal(try_wrap(2, (clt_opencl_memory){plain, 1, (int64_t[]){-1}}), CLT_OK);
    assert_int_not_equal(try_wrap(5, (clt_opencl_memory){plain, 0, (int64_t[]){1LL << 62}}),
                         CLT_OK);
    REFUSED(try_wrap(1, (clt_opencl_memory){buffers[1]}), CLT_BAD_ARGUMENT, "WRITE_ONLY");
    REFUSED(try_wrap(1, (clt_opencl_memory){buffers[2]}), CLT_BAD_ARGUMENT, "another cl_context");
    REFUSED(clt_opencl_wrap(slot(), reference, CLT_INT32, INTS(1), &(clt_opencl_memory){plain}),
            CLT_BAD_ARGUMENT, "host context");
    REFUSED(clt_fill(wrap(CLT_INT32, SHAPE(8), (clt_opencl_memory){plain}), clt_int(0)),
            CLT_BAD_ARGUMENT, "read-only");
    assert_int_equal(clt_numel(wrap(CLT_INT32, SHAPE(0), (clt_opencl_memory){plain, 8})), 0);
    for (size_t i = 0; i < COUNT(buffers); i++)
        clReleaseMemObject(buffers[i]);
    clReleaseContext(other);
}

TEST(an_adopted_queue_outlives_the_callers_references) {
    cl_device_id device = handles().device;
    cl_context owner = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(owner, device, 0, NULL);
    cl_mem buffer = counting_buffer(owner, 0, 4);
    clt_context *adopted = NULL;
    clt_opencl_handles found;
    clt_tensor **tensor = slot();
    REFUSED(clt_opencl_adopt(&adopted, queue, &(clt_context_options){"host"}), CLT_BAD_ARGUMENT,
            "'host'");
    REFUSED(clt_opencl_adopt(&adopted, NULL, NULL), CLT_BAD_ARGUMENT, "queue is NULL");
    OK(clt_opencl_adopt(&adopted, queue, NULL));
    OK(clt_opencl_handles_of(&found, adopted));
    assert_true(found.context == owner && found.queue == queue && found.device == device);
    assert_memory_equal(clt_context_device(adopted)->id, "adopted:", 8);
    OK(clt_opencl_wrap(tensor, adopted, CLT_INT32, INTS(4), &(clt_opencl_memory){buffer}));
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(owner);
    clt_context_release(adopted);
    OK(clt_add(tensor, *tensor, *tensor, clt_none()));
    HOLDS(*tensor, SHAPE(4), 0, 2, 4, 6);
}

TEST(an_out_of_order_queue_is_refused) {
    cl_command_queue queue = clCreateCommandQueue(handles().context, handles().device,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    clt_context *adopted = NULL;
    assert_non_null(queue);
    REFUSED(clt_opencl_adopt(&adopted, queue, NULL), CLT_BAD_ARGUMENT, "out of order");
    clReleaseCommandQueue(queue);
}

static bool is_complete(cl_event event) {
    cl_int state = CL_COMPLETE;
    CL_OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    return state == CL_COMPLETE;
}

/* The caller's write is held back by a gate, so an op that did not wait would miss it. */
TEST(events_order_ops_with_another_queue) {
    static const int32_t late = 21;
    cl_command_queue queue = clCreateCommandQueue(handles().context, handles().device, 0, NULL);
    cl_mem buffer = counting_buffer(handles().context, 0, 1);
    clt_tensor *tensor = wrap(CLT_INT32, SHAPE(1), (clt_opencl_memory){buffer});
    OK(clt_add(&tensor, tensor, tensor, clt_none())); /* a kernel's first launch would wait */
    OK(clt_synchronize(context));

    cl_event gate = clCreateUserEvent(handles().context, NULL);
    cl_event written = NULL;
    cl_event doubled = NULL;
    CL_OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof late, &late, 1, &gate, &written));
    CL_OK(clFlush(queue));
    OK(clt_opencl_wait_for(context, 1, &written));
    clReleaseEvent(written);
    OK(clt_add(&tensor, tensor, tensor, clt_none()));
    OK(clt_opencl_record_event(&doubled, context));
    usleep(50000);
    const bool ran_early = is_complete(doubled);
    CL_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_false(ran_early);
    assert_int_equal(element_of(queue, buffer, 0, doubled), 42);
    OK(clt_opencl_wait_for(context, 0, NULL));
    REFUSED(clt_opencl_wait_for(context, 1, NULL), CLT_BAD_ARGUMENT, "events is NULL");
    clReleaseEvent(doubled);
    clReleaseEvent(gate);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
}

/* With an argument, only what suits check mode, whose ops wait, and Oclgrind, whose compiler
 * crashes on the cpu profile's kernels. */
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest buffers[] = {
        ENTRY(ops_read_and_write_a_strided_part_of_a_buffer_in_place),
        ENTRY(a_sub_buffer_is_a_view_of_its_parent),
        ENTRY(two_tensors_over_one_buffer_are_known_to_overlap),
        ENTRY(separate_buffers_are_known_not_to_overlap),
        ENTRY(one_buffer_can_hold_two_dtypes),
        ENTRY(a_buffer_lives_until_its_last_view_is_released),
        ENTRY(a_buffer_over_host_memory_needs_only_16_byte_alignment),
        ENTRY(buffers_that_cannot_be_used_are_refused),
        ENTRY(an_adopted_queue_outlives_the_callers_references),
    };
    const struct CMUnitTest queues[] = {
        ENTRY(an_out_of_order_queue_is_refused),
        ENTRY(events_order_ops_with_another_queue),
    };
    if (argc > 1)
        return RUN_TESTS(ON_OPENCL | NOT_CPU, buffers) > 0;
    const int failures = RUN_TESTS(ON_OPENCL, buffers);
    return failures + RUN_TESTS(ON_OPENCL | NOT_MOBILE, queues) > 0;
}
