/* The input is a .safetensors file. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_file("input.safetensors", data, size);
    return 0;
}
