/* Writes .npy files. */
#include "core/new_file.h"
#include "core/tensor.h"
#include "io/npy_header.h"
#include "ops/host_elements.h"

#include <cltensor/npy.h>

#include <stdlib.h>

static clt_status write_file(clt_new_file *file, const clt_tensor *tensor, const char *path) {
    CLT_REQUIRE(tensor);
    CLT_REQUIRE(path);
    clt_npy_preamble preamble;
    CLT_TRY(clt_format_npy_header(&preamble, &tensor->view));
    CLT_TRY(clt_new_file_open(file, path));
    clt_host_elements elements;
    clt_status status = clt_open_elements(&elements, tensor);
    if (status == CLT_OK)
        status = clt_new_file_write(file, preamble.bytes, preamble.length);
    if (status == CLT_OK)
        status = clt_new_file_write(file, elements.data, clt_nbytes(tensor));
    clt_close_elements(&elements);
    return status == CLT_OK ? clt_new_file_close(file) : status;
}

clt_status clt_save_npy_all(size_t count, const clt_tensor *const *tensors,
                            const char *const *paths) {
    if (count == 0)
        return CLT_OK;
    if (!tensors || !paths)
        return clt_fail(CLT_BAD_ARGUMENT, "save_npy: %s is NULL", tensors ? "paths" : "tensors");
    clt_new_file *files = calloc(count, sizeof *files);
    if (!files)
        return clt_named("save_npy", clt_out_of_memory(count * sizeof *files));
    clt_status status = CLT_OK;
    for (size_t i = 0; i < count && status == CLT_OK; i++)
        status = clt_named(paths[i] ? paths[i] : "save_npy",
                           write_file(&files[i], tensors[i], paths[i]));
    for (size_t i = 0; i < count && status == CLT_OK; i++)
        status = clt_named(paths[i], clt_new_file_publish(&files[i]));
    for (size_t i = 0; i < count; i++)
        clt_new_file_discard(&files[i]);
    free(files);
    return status;
}

clt_status clt_save_npy(const clt_tensor *tensor, const char *path) {
    return clt_save_npy_all(1, &tensor, &path);
}
