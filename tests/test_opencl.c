/* What only the OpenCL backend has: sub-buffers, profiles, fallbacks and compiling. */
#define CL_TARGET_OPENCL_VERSION 120

#include "support/harness.h"

#include <CL/cl.h>

/* Replaces each element x of a 2-D view with 1000 + x, so it must read the right one too. */
static const char *foreign_source =
    "kernel void raise(global int *data, long offset, long row_stride, long column_stride) {"
    "    data[offset + get_global_id(0) * row_stride + get_global_id(1) * column_stride] += 1000;"
    "}";

static void run_foreign_kernel(clt_opencl_region region, const clt_tensor *view) {
    clt_opencl_handles handles;
    OK(clt_opencl_handles_of(&handles, context));
    cl_program program = clCreateProgramWithSource(handles.context, 1, &foreign_source, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 1, &handles.device, "", NULL, NULL), CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "raise", NULL);
    const size_t items[] = {(size_t)clt_sizes(view)[0], (size_t)clt_sizes(view)[1]};
    cl_int code = clSetKernelArg(kernel, 0, sizeof(cl_mem), &region.buffer);
    code |= clSetKernelArg(kernel, 1, sizeof(cl_long), &region.offset);
    code |= clSetKernelArg(kernel, 2, sizeof(cl_long), &clt_strides(view)[0]);
    code |= clSetKernelArg(kernel, 3, sizeof(cl_long), &clt_strides(view)[1]);
    code |= clEnqueueNDRangeKernel(handles.queue, kernel, 2, NULL, items, (size_t[]){1, 1}, 0, NULL,
                                   NULL);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    assert_int_equal(code, CL_SUCCESS);
}

static size_t origin_of(cl_mem buffer, cl_mem expected_parent) {
    cl_mem parent = NULL;
    size_t origin = 0;
    clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
    assert_ptr_equal(parent, expected_parent);
    return origin;
}

/* Splits a counting [rows, columns] tensor at start and end, and raises the middle piece. */
static int64_t check_middle_piece(int64_t rows, int64_t columns, int dim, int64_t start,
                                  int64_t end) {
    static double expected[8192];
    for (int64_t i = 0; i < rows * columns; i++) {
        const int64_t position = dim == 0 ? i / columns : i % columns;
        expected[i] = (double)i + (position >= start && position < end ? 1000 : 0);
    }
    const clt_tensor *parent = counting(CLT_INT32, SHAPE(rows, columns));
    clt_tensor_list *pieces = list();
    OK(clt_tensor_split_indices(pieces, parent, INTS(start, end), dim));
    clt_tensor *piece = pieces->items[1];
    clt_opencl_region root;
    clt_opencl_region region;
    clt_opencl_region again;
    OK(clt_opencl_root_buffer(&root, piece));
    OK(clt_opencl_sub_buffer(&region, piece));
    OK(clt_opencl_sub_buffer(&again, piece));
    assert_ptr_equal(again.buffer, region.buffer);

    const size_t alignment = clt_context_device(context)->alignment;
    const size_t origin = origin_of(region.buffer, root.buffer);
    assert_int_equal(origin % alignment, 0);
    assert_true(region.offset * sizeof(int32_t) < alignment);
    assert_int_equal(origin / sizeof(int32_t) + region.offset, root.offset);
    run_foreign_kernel(region, piece);
    SAME(parent, tensor_of(CLT_INT32, SHAPE(rows, columns), COUNT(expected), expected));
    return region.offset;
}

TEST(a_foreign_kernel_sees_an_aligned_piece) {
    assert_int_equal(check_middle_piece(8, 1024, 0, 2, 5), 0);
}

TEST(a_foreign_kernel_sees_an_unaligned_piece) {
    assert_int_not_equal(check_middle_piece(90, 7, 0, 41, 77), 0);
}

TEST(a_foreign_kernel_sees_a_piece_of_the_inner_dim) {
    assert_int_not_equal(check_middle_piece(5, 400, 1, 301, 333), 0);
}

TEST(a_foreign_kernel_runs_in_order_on_the_root_buffer) {
    clt_tensor *parent = TENSOR(CLT_INT32, SHAPE(2, 2), 5);
    clt_tensor **row = slot();
    clt_opencl_region root;
    OK(clt_narrow(row, parent, 0, 1, 1));
    OK(clt_opencl_root_buffer(&root, *row));
    OK(clt_floor_divide_scalar(&parent, parent, clt_int(2)));
    run_foreign_kernel(root, *row);
    OK(clt_floor_divide_scalar(&parent, parent, clt_int(2)));
    HOLDS(parent, SHAPE(2, 2), 1, 1, 501, 501);
}

TEST(empty_and_host_tensors_have_no_buffer) {
    clt_opencl_region region;
    clt_tensor **on_the_host = slot();
    OK(clt_opencl_sub_buffer(&region, FLOATS(SHAPE(0), 0)));
    assert_null(region.buffer);
    OK(clt_empty(on_the_host, reference, CLT_INT8, INTS(1)));
    REFUSED(clt_opencl_sub_buffer(&region, *on_the_host), CLT_BAD_ARGUMENT, "no OpenCL objects");
}

TEST(a_resized_tensor_gets_a_new_sub_buffer) {
    clt_tensor *out = TENSOR(CLT_INT32, SHAPE(1, 1), 0);
    clt_opencl_region region;
    OK(clt_set_resize_mode(out, CLT_RESIZE_UNBOUNDED));
    OK(clt_opencl_sub_buffer(&region, out));
    OK(clt_add_scalar(&out, TENSOR(CLT_INT32, SHAPE(30, 30), 1), clt_int(1), clt_none()));
    OK(clt_opencl_sub_buffer(&region, out));
    run_foreign_kernel(region, out);
    HOLDS(out, SHAPE(30, 30), 1002);
}

TEST(float64_arithmetic_falls_back_only_where_the_device_lacks_it) {
    const clt_device_info *device = clt_context_device(context);
    if (device->profile == CLT_PROFILE_MOBILE)
        assert_true(!device->float64 && !device->exact_division);
    if (device->profile != CLT_PROFILE_CPU)
        assert_true(device->alignment >= 512);
    const uint64_t before = clt_context_stats(context).fallbacks;
    clt_tensor *doubles = TENSOR(CLT_FLOAT64, SHAPE(2, 2), 1, 2, 3, 1 + 0x1p-40);
    clt_tensor_list *columns = list();
    OK(clt_split(columns, doubles, 1, 1));
    OK(clt_contiguous(slot(), columns->items[0]));
    assert_int_equal(clt_context_stats(context).fallbacks, before);
    OK(clt_sub_scalar(&columns->items[1], columns->items[1], clt_int(1), clt_none()));
    HOLDS(doubles, SHAPE(2, 2), 1, 1, 3, 0x1p-40);
    assert_int_equal(clt_context_stats(context).fallbacks, before + !device->float64);
}

static uint64_t programs(void) {
    return clt_context_stats(context).compiles + clt_context_stats(context).cache_hits;
}

TEST(the_core_ops_and_new_shapes_compile_nothing) {
    const uint64_t before = programs();
    for (int64_t size = 100000; size < 100003; size++) {
        const clt_tensor *line = counting(CLT_FLOAT32, SHAPE(size));
        OK(clt_floor_divide(slot(), line, line));
    }
    OK(clt_minimum(slot(), FLOATS(SHAPE(3, 1, 5), 1), FLOATS(SHAPE(4, 1), 2)));
    assert_int_equal(programs(), before);
}

TEST(small_work_shares_a_kernel_until_it_is_frequent_or_warmed_up) {
    const clt_tensor *shorts = TENSOR(CLT_INT16, SHAPE(8), 1);
    const clt_tensor *bytes = TENSOR(CLT_UINT8, SHAPE(8), 1);
    clt_tensor **out = slot();
    OK(clt_maximum(out, shorts, shorts));
    const uint64_t before = programs();
    OK(clt_minimum(out, shorts, bytes));
    assert_int_equal(programs(), before);
    for (int round = 0; round < 1200; round++)
        OK(clt_add(out, *out, shorts, clt_none()));
    HOLDS(*out, SHAPE(8), 1201);
    assert_int_equal(programs(), before + 1);
    const clt_arg args[] = {{CLT_ARG_TENSOR, .tensor = bytes}, {CLT_ARG_TENSOR, .tensor = shorts}};
    OK(clt_warm_up(clt_op_find("maximum"), args));
    assert_int_equal(programs(), before + 2);
}

int main(void) {
    const struct CMUnitTest opencl[] = {
        ENTRY(a_foreign_kernel_sees_an_aligned_piece),
        ENTRY(a_foreign_kernel_sees_an_unaligned_piece),
        ENTRY(a_foreign_kernel_sees_a_piece_of_the_inner_dim),
        ENTRY(a_foreign_kernel_runs_in_order_on_the_root_buffer),
        ENTRY(empty_and_host_tensors_have_no_buffer),
        ENTRY(a_resized_tensor_gets_a_new_sub_buffer),
        ENTRY(float64_arithmetic_falls_back_only_where_the_device_lacks_it),
        ENTRY(the_core_ops_and_new_shapes_compile_nothing),
        ENTRY(small_work_shares_a_kernel_until_it_is_frequent_or_warmed_up),
    };
    return RUN_TESTS(ON_OPENCL, opencl) > 0;
}
