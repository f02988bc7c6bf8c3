/* two_devices DEVICE DEVICE: splits a batch between two devices, such as opencl:0 and opencl:1, and
 * checks the joined result against the host's. */
#include <cltensor/cltensor.h>

#include <stdio.h>
#include <stdlib.h>

enum { DEVICES = 2, BATCH = 8, CHANNELS = 3, SIDE = 128 };

static void check(clt_status status) {
    if (status != CLT_OK) {
        fprintf(stderr, "%s\n", clt_last_error());
        exit(2);
    }
}

static clt_tensor *make_images(clt_context *host) {
    static float pixels[BATCH * CHANNELS * SIDE * SIDE];
    for (size_t i = 0; i < sizeof pixels / sizeof *pixels; i++)
        pixels[i] = (float)(i * i % 251);
    clt_tensor *images = NULL;
    check(clt_from_data(&images, host, CLT_FLOAT32, 4, (int64_t[]){BATCH, CHANNELS, SIDE, SIDE},
                        pixels));
    return images;
}

/* On OpenCL this returns once the ops are queued. */
static clt_tensor *centre_and_pool(const clt_tensor *images, clt_context *context) {
    clt_tensor *own = NULL;
    clt_tensor *pooled = NULL;
    check(clt_to_context(&own, images, context));
    check(clt_sub_scalar(&own, own, clt_float(127.5), clt_none()));
    check(clt_max_pool2d(&pooled, NULL, own, &(clt_pool_params){.kernel_size = {2, 2}}));
    clt_release(own);
    return pooled;
}

/* Every device is given its share before any is waited for, so they work at once. */
static void run_shares(clt_tensor *joined, const clt_tensor *images, clt_context **devices) {
    clt_tensor_list shares;
    clt_tensor_list places;
    clt_tensor *results[DEVICES];
    check(clt_tensor_split(&shares, images, DEVICES, 0));
    check(clt_tensor_split(&places, joined, DEVICES, 0));
    for (int i = 0; i < DEVICES; i++)
        results[i] = centre_and_pool(shares.items[i], devices[i]);
    for (int i = 0; i < DEVICES; i++) {
        check(clt_copy(places.items[i], results[i]));
        printf("%s pooled %lld images\n", clt_context_device(devices[i])->id,
               (long long)clt_sizes(results[i])[0]);
        clt_release(results[i]);
    }
    clt_list_release(&shares);
    clt_list_release(&places);
}

int main(int argc, char **argv) {
    if (argc != 1 + DEVICES) {
        fputs("usage: two_devices DEVICE DEVICE; `cltensor devices` lists them\n", stderr);
        return 2;
    }
    clt_context *host = NULL;
    clt_context *devices[DEVICES];
    check(clt_context_create(&host, &(clt_context_options){.device = "host"}));
    for (int i = 0; i < DEVICES; i++)
        check(clt_context_create(&devices[i], &(clt_context_options){.device = argv[1 + i]}));

    clt_tensor *images = make_images(host);
    clt_tensor *joined = NULL;
    check(
        clt_empty(&joined, host, CLT_FLOAT32, 4, (int64_t[]){BATCH, CHANNELS, SIDE / 2, SIDE / 2}));
    run_shares(joined, images, devices);

    clt_tensor *expected = centre_and_pool(images, host);
    clt_comparison found;
    check(clt_compare(&found, joined, expected, NULL));
    puts(found.agree ? "The result is the host's." : "The result differs from the host's.");
    clt_release(expected);
    clt_release(joined);
    clt_release(images);
    for (int i = 0; i < DEVICES; i++)
        clt_context_release(devices[i]);
    clt_context_release(host);
    return !found.agree;
}
