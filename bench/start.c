/* A short program, whose time is almost all in starting: it makes one call each of eight ops on
 * OpenCL. With an argument, it skips the kernels' probes. */
#include <cltensor/cltensor.h>

#include <stdio.h>

int main(int argc, char **argv) {
    (void)argv;
    const clt_context_options options = {.device = "opencl", .skip_probes = argc > 1};
    const clt_pool_params pool = {.kernel_size = {3, 3}, .stride = {2, 2}};
    clt_context *context = NULL;
    clt_tensor *image = NULL;
    clt_tensor *results[7] = {0};
    const bool failed =
        clt_context_create(&context, &options) ||
        clt_full(&image, context, CLT_FLOAT32, 3, (int64_t[]){8, 128, 128}, clt_int(1)) ||
        clt_sub(&results[0], image, image, clt_none()) || clt_mul(&results[1], image, image) ||
        clt_exp(&results[2], image) || clt_softmax(&results[3], image, 2) ||
        clt_max_pool2d(&results[4], NULL, image, &pool) ||
        clt_topk(&results[5], &results[6], image, 5, 2, true) || clt_relu(&image, image) ||
        clt_synchronize(context);
    if (failed)
        fprintf(stderr, "%s\n", clt_last_error());
    for (size_t i = 0; i < sizeof results / sizeof(clt_tensor *); i++)
        clt_release(results[i]);
    clt_release(image);
    clt_context_release(context);
    return failed;
}
