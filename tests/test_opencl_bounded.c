/* The caller's OpenCL buffer as a bounded out. */
#define CL_TARGET_OPENCL_VERSION 120

#include "support/harness.h"

#include <CL/cl.h>

TEST(results_go_to_the_start_of_the_wrapped_part) {
    float values[] = {9, 9, 9, 9, 9, 9, 9, 9};
    clt_opencl_handles cl;
    OK(clt_opencl_handles_of(&cl, context));
    cl_mem buffer = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    clt_tensor *out =
        MADE_BY(clt_opencl_wrap, context, CLT_FLOAT32, INTS(4), &(clt_opencl_memory){buffer, 2});
    clt_tensor *gapped = MADE_BY(clt_opencl_wrap, context, CLT_FLOAT32, INTS(2),
                                 &(clt_opencl_memory){buffer, 0, (int64_t[]){2}});
    REFUSED(clt_set_resize_mode(gapped, CLT_RESIZE_BOUNDED), CLT_BAD_ARGUMENT, "gaps");
    REFUSED(clt_set_resize_mode(out, CLT_RESIZE_UNBOUNDED), CLT_BAD_ARGUMENT, "cannot grow");
    OK(clt_set_resize_mode(out, CLT_RESIZE_BOUNDED));

    const clt_tensor *one = FLOATS(SHAPE(1), 1);
    OK(clt_sub(&out, FLOATS(SHAPE(0), 0), one, clt_none()));
    OK(clt_sub(&out, FLOATS(SHAPE(4), 6), one, clt_none()));
    OK(clt_sub(&out, FLOATS(SHAPE(2), 2, 3), one, clt_none()));
    REFUSED(clt_sub(&out, FLOATS(SHAPE(5), 0), one, clt_none()), CLT_BAD_SHAPE,
            "bounded to 4 elements");
    HOLDS(out, SHAPE(2), 1, 2);
    assert_int_equal(
        clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL),
        CL_SUCCESS);
    assert_memory_equal(values, ((float[]){9, 9, 1, 2, 5, 5, 9, 9}), sizeof values);
    clReleaseMemObject(buffer);
}

int main(void) {
    const struct CMUnitTest bounded[] = {ENTRY(results_go_to_the_start_of_the_wrapped_part)};
    return RUN_TESTS(ON_OPENCL | NOT_MOBILE, bounded) > 0;
}
