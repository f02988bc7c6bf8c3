#include "support.h"

#include "core/context.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_TENSOR = 1 << 16, MOST_COMPARED = 8 };

clt_context *host;

void require(bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "It is not true that %s. The last error: %s\n", promise, clt_last_error());
        abort();
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    enter_scratch_folder();
    const clt_context_options options = {.device = "host", .threads = 1, .pool_bytes = 1};
    require(clt_context_create(&host, &options) == CLT_OK, "the host opens");
    host->device.max_buffer_bytes = LARGEST_TENSOR;
    return 0;
}

void write_file(const char *name, const void *data, size_t size) {
    remove(name); /* truncating a file makes ext4 write it out */
    FILE *file = fopen(name, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "files can be made");
}

void read_tensor(const clt_tensor *tensor) {
    static char elements[LARGEST_TENSOR];
    if (tensor && clt_nbytes(tensor) <= sizeof elements)
        require(clt_download(tensor, elements, clt_nbytes(tensor)) == CLT_OK,
                "a tensor that was accepted can be read");
}

void read_tensors(const clt_arg *args) {
    for (const clt_arg *arg = args; arg < args + CLT_MAX_PARAMS; arg++) {
        const bool is_list = arg->kind == CLT_ARG_LIST;
        const clt_arg *items = is_list ? arg->list.items : arg;
        for (size_t i = 0; i < (is_list ? arg->list.count : 1); i++)
            read_tensor(items[i].kind == CLT_ARG_TENSOR ? items[i].tensor : NULL);
    }
}

void read_file(const char *name, const void *data, size_t size) {
    write_file(name, data, size);
    clt_tensor *tensor = NULL;
    const clt_status status = clt_load(&tensor, host, name);
    require((status == CLT_OK) == (tensor != NULL), "only a load that succeeds gives a tensor");
    read_tensor(tensor);
    clt_release(tensor);

    clt_dump *dump = NULL;
    (void)clt_dump_open(&dump, name);
    for (size_t i = 0; i < clt_dump_count(dump) && i < MOST_COMPARED; i++) {
        clt_comparison found;
        if (clt_dump_compare(&found, host, dump, i, dump, i, NULL) == CLT_OK)
            require(found.agree, "a tensor agrees with itself");
        else
            require(status != CLT_OK || strstr(name, ".npz"), /* which may hold more than loads */
                    "a tensor that loads can be compared");
    }
    clt_dump_close(dump);
    check_all_released();
}

void check_all_released(void) {
    require(clt_context_stats(host).bytes_live == 0, "every tensor is released");
}
