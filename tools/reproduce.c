/* Runs the OpenCL kernel in this folder once, and compares its buffers with the expected bytes.
 *
 *     cc reproduce.c -lOpenCL -o reproduce && ./reproduce [PLATFORM [DEVICE]]
 *
 * PLATFORM and DEVICE count from 0. It exits with 1 if a buffer differs, and with 2 on an error.
 *
 *   kernel.cl          the program
 *   launch.txt         the kernel's name, its count of buffers, the bytes of one more buffer that
 * is scratch, the global size and the local size; and then the build's options bufferN.before what
 * argument N holds at the start; with no such file, it is null bufferN.expected   what it should
 * hold at the end bufferN.observed   what it held on the device that report.txt names last_argument
 * the bytes of the struct that follows the buffers */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHOICES = 64, MOST_BUFFERS = 32 };

static void require(cl_int code, const char *what) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", what, code);
        exit(2);
    }
}

typedef struct {
    char *data; /* it ends with a null character; NULL if there is no such file */
    size_t size;
} contents;

static contents read_file(const char *name) {
    contents read = {0};
    FILE *file = fopen(name, "rb");
    if (!file)
        return read;
    fseek(file, 0, SEEK_END);
    read.size = (size_t)ftell(file);
    rewind(file);
    read.data = calloc(read.size + 1, 1);
    require(read.data && fread(read.data, 1, read.size, file) == read.size ? 0 : -1, name);
    fclose(file);
    return read;
}

static contents require_file(const char *name) {
    const contents read = read_file(name);
    require(read.data ? 0 : -1, name);
    return read;
}

static contents read_buffer_file(size_t argument, const char *ending) {
    char name[64];
    snprintf(name, sizeof name, "buffer%zu.%s", argument, ending);
    return read_file(name);
}

static cl_device_id choose_device(int argc, char **argv) {
    cl_platform_id platforms[MOST_CHOICES] = {0};
    cl_device_id devices[MOST_CHOICES] = {0};
    const size_t platform = argc > 1 ? strtoul(argv[1], NULL, 10) % MOST_CHOICES : 0;
    const size_t device = argc > 2 ? strtoul(argv[2], NULL, 10) % MOST_CHOICES : 0;
    require(clGetPlatformIDs(MOST_CHOICES, platforms, NULL), "clGetPlatformIDs");
    require(platforms[platform] ? 0 : CL_INVALID_PLATFORM, "choosing the platform");
    require(clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, MOST_CHOICES, devices, NULL),
            "clGetDeviceIDs");
    return devices[device];
}

static cl_kernel build_kernel(cl_context context, const char *name, const char *options) {
    cl_int code = CL_SUCCESS;
    const contents source = require_file("kernel.cl");
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&source.data, NULL, &code);
    require(code, "clCreateProgramWithSource");
    free(source.data);
    require(clBuildProgram(program, 0, NULL, options, NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, name, &code);
    require(code, "clCreateKernel");
    return kernel;
}

static cl_mem set_buffer(cl_context context, cl_kernel kernel, size_t argument, contents start) {
    cl_int code = CL_SUCCESS;
    cl_mem buffer = NULL;
    if (start.size)
        buffer = clCreateBuffer(context, start.data ? CL_MEM_COPY_HOST_PTR : 0, start.size,
                                start.data, &code);
    require(code, "clCreateBuffer");
    require(clSetKernelArg(kernel, argument, sizeof(cl_mem), &buffer), "clSetKernelArg");
    free(start.data);
    return buffer;
}

static size_t count_wrong_bytes(cl_command_queue queue, cl_mem buffer, size_t argument) {
    const contents expected = read_buffer_file(argument, "expected");
    char *observed = malloc(expected.size + 1);
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, expected.size, observed, 0, NULL, NULL),
            "clEnqueueReadBuffer");
    size_t wrong = 0;
    for (size_t i = 0; i < expected.size; i++)
        wrong += observed[i] != expected.data[i];
    printf("buffer %zu: %zu of %zu bytes are wrong\n", argument, wrong, expected.size);
    free(observed);
    free(expected.data);
    return wrong;
}

int main(int argc, char **argv) {
    const contents launch = require_file("launch.txt");
    const char *name = strtok(launch.data, " ");
    const size_t buffer_count = strtoul(strtok(NULL, " "), NULL, 10) % MOST_BUFFERS;
    const size_t scratch_bytes = strtoul(strtok(NULL, " "), NULL, 10);
    const size_t global_size = strtoul(strtok(NULL, " "), NULL, 10);
    const size_t local_size = strtoul(strtok(NULL, "\n"), NULL, 10);
    const char *options = strtok(NULL, "\n");

    cl_int code = CL_SUCCESS;
    cl_device_id device = choose_device(argc, argv);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    require(code, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
    require(code, "clCreateCommandQueue");
    cl_kernel kernel = build_kernel(context, name, options);

    cl_mem buffers[MOST_BUFFERS];
    for (size_t i = 0; i < buffer_count; i++)
        buffers[i] = set_buffer(context, kernel, i, read_buffer_file(i, "before"));
    set_buffer(context, kernel, buffer_count, (contents){NULL, scratch_bytes});
    const contents last = require_file("last_argument");
    require(clSetKernelArg(kernel, buffer_count + 1, last.size, last.data), "clSetKernelArg");
    require(
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");

    size_t wrong = 0;
    for (size_t i = 0; i < buffer_count; i++)
        wrong += buffers[i] ? count_wrong_bytes(queue, buffers[i], i) : 0;
    free(last.data);
    free(launch.data);
    return wrong > 0;
}
