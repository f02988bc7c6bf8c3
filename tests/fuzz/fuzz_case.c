/* The input is a saved case: its case.json, a NUL, and its storages.safetensors. */
#include "check/case.h"
#include "support.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *end = memchr(data, 0, size);
    if (!end)
        return 0;
    write_file("case.json", data, (size_t)(end - data));
    write_file("storages.safetensors", end + 1, size - (size_t)(end + 1 - data));
    clt_profile profile = CLT_PROFILE_DEFAULT;
    clt_case loaded = {0};
    (void)clt_read_case_profile(&profile, ".");
    if (clt_load_case(&loaded, host, ".") == CLT_OK) {
        read_tensors(loaded.args);
        for (int i = 0; i < CLT_MAX_OUTS; i++)
            read_tensor(loaded.outs[i]);
    }
    clt_free_case(&loaded);
    check_all_released();
    return 0;
}
