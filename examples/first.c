#include <cltensor/cltensor.h>
#include <stdio.h>

int main(void) {
    const float pixels[] = {3, 200, 41, 97, 255, 0, 18, 64};
    const int64_t shape[] = {1, 2, 4};
    clt_context *device = NULL;
    clt_tensor *image = NULL, *pooled = NULL; /* ops allocate a result that is NULL */
    float result[2];
    const bool failed =
        clt_context_create(&device, &(clt_context_options){.device = "opencl"}) ||
        clt_from_data(&image, device, CLT_FLOAT32, 3, shape, pixels) ||
        clt_floor_divide_scalar(&image, image, clt_int(16)) ||
        clt_max_pool2d(&pooled, NULL, image, &(clt_pool_params){.kernel_size = {2, 2}}) ||
        clt_download(pooled, result, sizeof result);
    if (failed)
        fprintf(stderr, "%s\n", clt_last_error());
    else
        printf("%g %g\n", result[0], result[1]); /* 15 6 */
    clt_release(image);
    clt_release(pooled);
    clt_context_release(device);
    return failed;
}
