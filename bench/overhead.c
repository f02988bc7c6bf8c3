/* Times a 64-element sub from C: on the host, on OpenCL, and as a bare enqueue of the same kernel.
 * It prints the three medians in seconds. */
#define CL_TARGET_OPENCL_VERSION 120

#include <cltensor/cltensor.h>

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CALLS = 400, ROUNDS = 201 };
enum { HOST, OPENCL, BARE, WAYS };

static struct {
    __typeof__(&clEnqueueNDRangeKernel) enqueue;
    cl_command_queue queue;
    cl_kernel kernel;
    size_t items, group;
} latest;

/* The library's launches pass through here, which is how its kernel is found. */
__attribute__((visibility("default"))) cl_int
clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                       const size_t *global_work_offset, const size_t *global_work_size,
                       const size_t *local_work_size, cl_uint num_events_in_wait_list,
                       const cl_event *event_wait_list, cl_event *event) {
    latest.queue = command_queue;
    latest.kernel = kernel;
    latest.items = *global_work_size;
    latest.group = *local_work_size;
    return latest.enqueue(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                          local_work_size, num_events_in_wait_list, event_wait_list, event);
}

static void require(clt_status status) {
    if (status != CLT_OK) {
        fprintf(stderr, "%s\n", clt_last_error());
        exit(2);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_calls(int way, clt_tensor **out, const clt_tensor *input) {
    const double start = now();
    for (int i = 0; i < CALLS; i++) {
        if (way != BARE)
            require(clt_sub(out, input, input, clt_none()));
        else if (latest.enqueue(latest.queue, latest.kernel, 1, NULL, &latest.items, &latest.group,
                                0, NULL, NULL) != CL_SUCCESS)
            exit(2);
    }
    require(clt_synchronize(clt_context_of(input)));
    return (now() - start) / CALLS;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
    latest.enqueue = (__typeof__(latest.enqueue))dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    clt_tensor *inputs[BARE] = {0};
    clt_tensor *outs[BARE] = {0};
    for (int way = HOST; way < BARE; way++) {
        clt_context *context = NULL;
        require(clt_context_create(&context,
                                   &(clt_context_options){.device = way ? "opencl" : "host"}));
        require(clt_full(&inputs[way], context, CLT_FLOAT32, 1, (int64_t[]){64}, clt_int(1)));
        clt_context_release(context);
    }
    static double seconds[WAYS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        time_calls(HOST, &outs[HOST], inputs[HOST]); /* to refill the caches after the driver */
        for (int way = 0; way < WAYS; way++)
            seconds[way][round] = time_calls(way, &outs[way != HOST], inputs[way != HOST]);
    }
    for (int way = 0; way < WAYS; way++) {
        qsort(seconds[way], ROUNDS, sizeof(double), by_size);
        printf("%g\n", seconds[way][ROUNDS / 2]);
    }
    for (int way = HOST; way < BARE; way++) {
        clt_release(inputs[way]);
        clt_release(outs[way]);
    }
    return 0;
}
