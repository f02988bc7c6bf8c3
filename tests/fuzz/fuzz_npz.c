/* The input is a .npz file. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_file("input.npz", data, size);
    return 0;
}
