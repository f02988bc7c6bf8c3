/* Both C and C++. It prints "15 6". */
#include <cltensor/cltensor.h>

#include <stdio.h>

int main(void) {
    clt_context *context = NULL;
    clt_tensor *tensor = NULL;
    const int64_t size = 2;
    int32_t values[] = {16, 7};
    const bool failed = clt_context_create(&context, NULL) ||
                        clt_from_data(&tensor, context, CLT_INT32, 1, &size, values) ||
                        clt_sub_scalar(&tensor, tensor, clt_int(1), clt_none()) ||
                        clt_download(tensor, values, sizeof values);
    if (failed)
        puts(clt_last_error());
    else
        printf("%d %d\n", values[0], values[1]);
    clt_release(tensor);
    clt_context_release(context);
    return failed;
}
