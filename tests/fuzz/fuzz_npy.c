/* The input is a .npy file. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_file("input.npy", data, size);
    return 0;
}
