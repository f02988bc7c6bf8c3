/* A program with its own queue and buffer runs its own kernel on a split piece, between two of
 * cltensor's ops. Nothing is copied. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <cltensor/cltensor.h>

#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void square(global float *x, long offset) {"
                            "    x += offset + get_global_id(0);"
                            "    *x *= *x;"
                            "}";

static void check(clt_status status) {
    if (status != CLT_OK) {
        fprintf(stderr, "%s\n", clt_last_error());
        exit(1);
    }
}

static void check_cl(cl_int code) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", code);
        exit(1);
    }
}

static cl_kernel build_square(cl_context owner) {
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(owner, 1, &source, NULL, &code);
    check_cl(code);
    check_cl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "square", &code);
    check_cl(code);
    clReleaseProgram(program);
    return kernel;
}

/* The queue is in order, so the kernel needs no event to run between the ops. */
static void square(cl_command_queue queue, cl_kernel kernel, clt_tensor *piece) {
    clt_opencl_region region;
    const size_t items = (size_t)clt_numel(piece);
    check(clt_opencl_sub_buffer(&region, piece));
    check_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &region.buffer));
    check_cl(clSetKernelArg(kernel, 1, sizeof(cl_long), &region.offset));
    check_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static void transform(cl_command_queue queue, cl_kernel kernel, cl_mem buffer) {
    clt_context *context = NULL;
    clt_tensor *matrix = NULL;
    clt_tensor_list rows;
    check(clt_opencl_adopt(&context, queue, NULL));
    check(clt_opencl_wrap(&matrix, context, CLT_FLOAT32, 2, (int64_t[]){3, 2},
                          &(clt_opencl_memory){.buffer = buffer}));
    check(clt_split(&rows, matrix, 1, 0));

    check(clt_add(&matrix, matrix, matrix, clt_none()));
    square(queue, kernel, rows.items[1]);
    check(clt_sub_scalar(&matrix, matrix, clt_int(1), clt_none()));

    check(clt_synchronize(context));
    printf("bytes copied: %llu\n", (unsigned long long)clt_context_stats(context).bytes_copied);
    clt_list_release(&rows);
    clt_release(matrix);
    clt_context_release(context);
}

int main(void) {
    float values[] = {1, 2, 3, 4, 5, 6};
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_int code = CL_SUCCESS;
    check_cl(clGetPlatformIDs(1, &platform, NULL));
    check_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context owner = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check_cl(code);
    cl_command_queue queue = clCreateCommandQueue(owner, device, 0, &code);
    check_cl(code);
    cl_mem buffer = clCreateBuffer(owner, CL_MEM_COPY_HOST_PTR, sizeof values, values, &code);
    check_cl(code);
    cl_kernel kernel = build_square(owner);

    transform(queue, kernel, buffer);

    check_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < 6; i++)
        printf(i < 5 ? "%g " : "%g\n", values[i]); /* 1 3 35 63 9 11 */
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(owner);
    return 0;
}
