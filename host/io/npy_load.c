/* Reads .npy files. */
#include "core/tensor.h"
#include "io/dump.h"
#include "io/npy_header.h"
#include "os/host_memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_HEADER = 1 << 20, BATCH_BYTES = 8 << 20 };

static clt_status read_exactly(FILE *file, void *data, size_t bytes, const char *what) {
    if (fread(data, 1, bytes, file) == bytes)
        return CLT_OK;
    return ferror(file) ? clt_fail(CLT_IO_ERROR, "cannot read: %s", strerror(errno))
                        : clt_fail(CLT_BAD_FILE, "the file is cut short in its %s", what);
}

static clt_status read_magic(FILE *file) {
    char magic[CLT_NPY_MAGIC_LENGTH] = "";
    const clt_status status = read_exactly(file, magic, sizeof magic, "magic string");
    if (status == CLT_IO_ERROR || memcmp(magic, CLT_NPY_MAGIC, sizeof magic) == 0)
        return status;
    if (memcmp(magic, "PK", 2) == 0)
        return clt_fail(CLT_BAD_FILE, "not a .npy file but a zip archive, such as .npz or .pt");
    return clt_fail(CLT_BAD_FILE, "not a .npy file: %s",
                    ftell(file) == 0 ? "it is empty" : "it lacks NumPy's magic string");
}

static clt_status read_header(clt_npy_header *header, FILE *file) {
    CLT_TRY(read_magic(file));
    uint8_t version[2];
    CLT_TRY(read_exactly(file, version, sizeof version, "header"));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return clt_fail(CLT_BAD_FILE, "format version %d.%d is not supported", version[0],
                        version[1]);
    uint32_t length = 0;
    CLT_TRY(read_exactly(file, &length, version[0] == 1 ? 2 : 4, "header"));
    if (length > LONGEST_HEADER)
        return clt_fail(CLT_BAD_FILE, "the header claims %u bytes, above the limit of %d", length,
                        LONGEST_HEADER);
    char *text = calloc(length + 1, 1);
    if (!text)
        return clt_out_of_memory(length + 1);
    clt_status status = read_exactly(file, text, length, "header");
    if (status == CLT_OK)
        status = clt_parse_npy_header(header, text);
    free(text);
    return status;
}

clt_status clt_read_npy_header(clt_npy_header *header, FILE *file, size_t file_bytes) {
    CLT_TRY(read_header(header, file));
    const clt_view *layout = &header->layout;
    if (file_bytes != SIZE_MAX && (size_t)ftell(file) > file_bytes)
        return clt_fail(CLT_BAD_FILE, "the file is cut short in its header");
    const size_t available = file_bytes == SIZE_MAX ? SIZE_MAX : file_bytes - (size_t)ftell(file);
    if (available < clt_view_bytes(layout))
        return clt_fail(CLT_BAD_FILE,
                        "the file is cut short: %s %s needs %zu bytes of data, and it has %zu",
                        clt_dtype_name(layout->dtype), clt_view_shape(layout).text,
                        clt_view_bytes(layout), available);
    return CLT_OK;
}

/* Reads the elements straight into a host tensor, or in batches through a buffer into a
 * device's. */
static clt_status read_data(const clt_view *view, FILE *file, bool big_endian) {
    clt_context *context = clt_view_context(view);
    const size_t bytes = clt_view_bytes(view);
    char *batch = clt_is_host(context) ? NULL : malloc(BATCH_BYTES);
    clt_status status = batch || clt_is_host(context) ? CLT_OK : clt_out_of_memory(BATCH_BYTES);
    for (size_t start = 0; start < bytes && status == CLT_OK; start += BATCH_BYTES) {
        const size_t part = bytes - start < BATCH_BYTES ? bytes - start : BATCH_BYTES;
        char *data = batch ? batch : (char *)view->storage->memory + start;
        status = read_exactly(file, data, part, "data");
        if (status == CLT_OK && big_endian)
            clt_swap_bytes(data, part, clt_item_size(view->dtype));
        if (status == CLT_OK && batch)
            status = clt_write_bytes(view, start, batch, part);
    }
    free(batch);
    return status;
}

clt_status clt_read_tensor(clt_tensor **result, clt_context *context, FILE *stream,
                           const clt_view *layout, bool big_endian) {
    clt_tensor *made = NULL;
    CLT_TRY(clt_tensor_allocate(&made, context, layout));
    return clt_deliver(result, made, read_data(&made->view, stream, big_endian));
}

static clt_status read_npy(clt_tensor **result, clt_context *context, FILE *file,
                           size_t file_bytes) {
    clt_npy_header header;
    CLT_TRY(clt_read_npy_header(&header, file, file_bytes));
    return clt_read_tensor(result, context, file, &header.layout, header.big_endian);
}

clt_status clt_load_npy(clt_tensor **result, clt_context *context, const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return clt_fail(CLT_IO_ERROR, "cannot open: %s", strerror(errno));
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0 || !S_ISREG(facts.st_mode)) {
        /* A pipe has no size, and fails when it runs dry. */
        const clt_status status = read_npy(result, context, stream, SIZE_MAX);
        fclose(stream);
        return status;
    }
    clt_input_file file = {stream, clt_version_of(&facts)};
    clt_tensor *made = NULL;
    const clt_status status = read_npy(&made, context, stream, file.version.bytes);
    return clt_deliver(result, made, clt_input_close(&file, status));
}
