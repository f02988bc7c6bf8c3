/* Leaves main with ops still queued and nothing released. The last launches are the first large
 * ones of their kernel, which PoCL compiles again. With an argument, it waits for them. */
#include <cltensor/cltensor.h>

#include <stdio.h>

static clt_status queue_work(clt_context *context, int64_t count, int ops) {
    clt_tensor *tensor = NULL;
    clt_status status = clt_empty(&tensor, context, CLT_FLOAT32, 1, &count);
    for (int i = 0; i < ops && status == CLT_OK; i++)
        status = clt_floor_divide(&tensor, tensor, tensor);
    return status;
}

int main(int argc, char **argv) {
    (void)argv;
    clt_context *context = NULL;
    if (clt_context_create(&context, NULL) == CLT_OK && queue_work(context, 8, 1) == CLT_OK &&
        queue_work(context, 1 << 22, 50) == CLT_OK &&
        (argc == 1 || clt_synchronize(context) == CLT_OK))
        return 0;
    fprintf(stderr, "%s\n", clt_last_error());
    return 1;
}
