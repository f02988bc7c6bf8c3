/* Writes .npy and .safetensors files. */
#include "compare/host_elements.h"
#include "core/tensor.h"
#include "io/dump.h"
#include "io/npy_header.h"

#include <stdlib.h>
#include <string.h>

clt_status clt_write_elements(clt_new_file *file, const clt_tensor *tensor) {
    clt_host_elements elements;
    clt_status status = clt_open_elements(&elements, tensor);
    if (status == CLT_OK)
        status = clt_new_file_write(file, elements.data, clt_nbytes(tensor));
    clt_close_elements(&elements);
    return status;
}

static clt_status write_file(clt_new_file *file, size_t count, const clt_tensor *const *tensors,
                             const char *path) {
    if (clt_ends_with(path, ".npz") || clt_find_member(path))
        return clt_fail(CLT_BAD_ARGUMENT, "only whole .npy and .safetensors files can be written");
    if (clt_ends_with(path, ".safetensors")) {
        CLT_TRY(clt_new_file_open(file, path));
        CLT_TRY(clt_write_safetensors(file, count, tensors));
    } else {
        clt_npy_preamble preamble;
        CLT_TRY(clt_format_npy_header(&preamble, &tensors[0]->view));
        CLT_TRY(clt_new_file_open(file, path));
        CLT_TRY(clt_new_file_write(file, preamble.bytes, preamble.length));
        CLT_TRY(clt_write_elements(file, tensors[0]));
    }
    return clt_new_file_close(file);
}

static size_t count_sharing(const char *const *paths, size_t left) {
    size_t count = 1;
    while (count < left && clt_ends_with(paths[0], ".safetensors") &&
           strcmp(paths[0], paths[count]) == 0)
        count++;
    return count;
}

static int by_identity(const void *a, const void *b) {
    return clt_destination_order(*(const clt_destination *const *)a,
                                 *(const clt_destination *const *)b);
}

/* Of two outputs that reach one file, by any spelling or link, only the later would be kept. */
static clt_status check_distinct(const clt_new_file *files, size_t count) {
    const clt_destination **sorted = calloc(count + 1, sizeof(clt_destination *));
    if (!sorted)
        return clt_named("save", clt_out_of_memory(count * sizeof(clt_destination *)));
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (files[i].destination.path && files[i].destination.kind != CLT_TO_STREAM)
            sorted[found++] = &files[i].destination;
    }
    qsort(sorted, found, sizeof(clt_destination *), by_identity);
    clt_status status = CLT_OK;
    for (size_t i = 1; i < found && status == CLT_OK; i++) {
        const bool both_append = sorted[i - 1]->kind == CLT_TO_DESCRIPTOR &&
                                 sorted[i]->kind == CLT_TO_DESCRIPTOR &&
                                 sorted[i - 1]->descriptor == sorted[i]->descriptor;
        if (clt_destination_order(sorted[i - 1], sorted[i]) == 0 && !both_append)
            status = clt_named(sorted[i]->path,
                               clt_fail(CLT_BAD_ARGUMENT, "two outputs name this one file"));
    }
    free(sorted);
    return status;
}

clt_status clt_save_all(size_t count, const clt_tensor *const *tensors, const char *const *paths) {
    for (size_t i = 0; i < count; i++) {
        if (!tensors || !paths || !tensors[i] || !paths[i])
            return clt_fail(CLT_BAD_ARGUMENT, "save: a %s is NULL",
                            paths && paths[i] ? "tensor" : "path");
    }
    clt_new_file *files = calloc(count + 1, sizeof *files);
    if (!files)
        return CLT_PUBLIC_CALL("save", clt_out_of_memory(count * sizeof *files));
    clt_status status = CLT_OK;
    for (size_t i = 0, sharing = 1; i < count && status == CLT_OK; i += sharing) {
        sharing = count_sharing(paths + i, count - i);
        status = CLT_PUBLIC_CALL(paths[i], write_file(&files[i], sharing, tensors + i, paths[i]));
    }
    if (status == CLT_OK)
        status = check_distinct(files, count);
    for (size_t i = 0; i < count && status == CLT_OK; i++)
        status = clt_named(paths[i], clt_new_file_publish(&files[i]));
    for (size_t i = 0; i < count; i++)
        clt_new_file_discard(&files[i]);
    free(files);
    return status;
}

clt_status clt_save(const clt_tensor *tensor, const char *path) {
    return clt_save_all(1, &tensor, &path);
}

static clt_status write_bytes(clt_new_file *file, const void *data, size_t bytes,
                              const char *path) {
    CLT_REQUIRE(data);
    CLT_REQUIRE(path);
    CLT_TRY(clt_new_file_open(file, path));
    CLT_TRY(clt_new_file_write(file, data, bytes));
    CLT_TRY(clt_new_file_close(file));
    return clt_new_file_publish(file);
}

clt_status clt_save_bytes(const void *data, size_t bytes, const char *path) {
    clt_new_file file = {0};
    const clt_status status = write_bytes(&file, data, bytes, path);
    clt_new_file_discard(&file);
    return clt_named(path ? path : "save_bytes", status);
}
