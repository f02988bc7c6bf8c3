/* Reads .npy files. */
#include "core/tensor.h"
#include "io/npy_header.h"

#include <cltensor/npy.h>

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

/* Before allocating what the header asks for. A pipe has no size, and fails when it runs dry. */
static clt_status check_length(FILE *file, const clt_view *layout) {
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0 || !S_ISREG(facts.st_mode))
        return CLT_OK;
    const size_t available = (size_t)(facts.st_size - ftell(file));
    if (available < clt_view_bytes(layout))
        return clt_fail(CLT_BAD_FILE,
                        "the file is cut short: %s %s needs %zu bytes of data, and it has %zu",
                        clt_dtype_name(layout->dtype), clt_view_shape(layout).text,
                        clt_view_bytes(layout), available);
    return CLT_OK;
}

static void swap_bytes(void *data, size_t bytes, int item_size) {
    for (size_t i = 0; item_size == 2 && i < bytes / 2; i++)
        ((uint16_t *)data)[i] = __builtin_bswap16(((uint16_t *)data)[i]);
    for (size_t i = 0; item_size == 4 && i < bytes / 4; i++)
        ((uint32_t *)data)[i] = __builtin_bswap32(((uint32_t *)data)[i]);
    for (size_t i = 0; item_size == 8 && i < bytes / 8; i++)
        ((uint64_t *)data)[i] = __builtin_bswap64(((uint64_t *)data)[i]);
}

/* Straight into a host tensor, and through a batch buffer into a device's. */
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
            swap_bytes(data, part, clt_item_size(view->dtype));
        if (status == CLT_OK && batch)
            status = clt_write_bytes(view, start, batch, part);
    }
    free(batch);
    return status;
}

static clt_status read_tensor(clt_tensor **result, clt_context *context, FILE *file) {
    clt_npy_header header;
    CLT_TRY(read_header(&header, file));
    CLT_TRY(check_length(file, &header.layout));
    clt_tensor *made = NULL;
    CLT_TRY(clt_tensor_allocate(&made, context, &header.layout));
    return clt_deliver(result, made, read_data(&made->view, file, header.big_endian));
}

static clt_status load(clt_tensor **result, clt_context *context, const char *path) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(context);
    CLT_REQUIRE(path);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return clt_fail(CLT_IO_ERROR, "cannot open: %s", strerror(errno));
    const clt_status status = read_tensor(result, context, file);
    fclose(file);
    return status;
}

clt_status clt_load_npy(clt_tensor **result, clt_context *context, const char *path) {
    return clt_named(path ? path : "load_npy", load(result, context, path));
}
