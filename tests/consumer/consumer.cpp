// Prints what examples/first.c prints, to show that the headers link from C++.
#include <cltensor/cltensor.h>

#include <cstdio>

int main() {
    clt_context *context = nullptr;
    clt_tensor *tensor = nullptr;
    const int64_t size = 2;
    int32_t values[] = {16, 7};
    const bool failed = clt_context_create(&context, nullptr) ||
                        clt_from_data(&tensor, context, CLT_INT32, 1, &size, values) ||
                        clt_sub_scalar(&tensor, tensor, clt_int(1), clt_none()) ||
                        clt_download(tensor, values, sizeof values);
    if (failed)
        std::puts(clt_last_error());
    else
        std::printf("%d %d\n", values[0], values[1]);
    clt_release(tensor);
    clt_context_release(context);
    return failed;
}
