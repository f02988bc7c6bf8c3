/* A program that knows nothing of check mode, for the tests to run under $CLT_CHECK. With an
 * argument it works in place, on the middle of a larger tensor. */
#include <cltensor/cltensor.h>

#include <math.h>
#include <stdio.h>

enum { LENGTH = 1001, MARGIN = 4 };

int main(int argc, char **argv) {
    (void)argv;
    static float left[LENGTH + 2 * MARGIN];
    static float right[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        left[i + MARGIN] = (float)i + 0.5F;
        right[i] = i == 7 ? NAN : 3;
    }
    clt_context *context = NULL;
    clt_tensor *whole = NULL;
    clt_tensor *a = NULL;
    clt_tensor *b = NULL;
    clt_tensor *results[3] = {0};
    const bool in_place = argc > 1;
    const bool failed =
        clt_context_create(&context, NULL) ||
        clt_from_data(&whole, context, CLT_FLOAT32, 1, (int64_t[]){LENGTH + 2 * MARGIN}, left) ||
        clt_from_data(&b, context, CLT_FLOAT32, 1, (int64_t[]){LENGTH}, right) ||
        clt_narrow(&a, whole, 0, MARGIN, LENGTH) ||
        clt_maximum(in_place ? &a : &results[0], a, b) ||
        clt_minimum(in_place ? &a : &results[1], a, b) ||
        clt_sub(in_place ? &a : &results[2], a, b, clt_none());
    if (failed)
        fprintf(stderr, "%s\n", clt_last_error());
    for (int i = 0; i < 3; i++)
        clt_release(results[i]);
    clt_release(a);
    clt_release(b);
    clt_release(whole);
    clt_context_release(context);
    return failed;
}
