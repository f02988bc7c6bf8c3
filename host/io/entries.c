/* Reads the tensors that a dump lists. */
#include "core/tensor.h"
#include "io/dump.h"
#include "io/npy_header.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    const clt_dump_entry *entry;
    clt_input_file file;
    clt_elements elements;
    uint64_t end; /* of the entry, in that file */
} entry_reader;

static clt_status seek_to_elements(const clt_elements *elements) {
    if (fseeko(elements->file->stream, (off_t)elements->file_offset, SEEK_SET) != 0)
        return clt_fail(CLT_IO_ERROR, "cannot read: %s", strerror(errno));
    return CLT_OK;
}

static clt_status skip_npy_header(entry_reader *reader) {
    clt_npy_header header;
    CLT_TRY(seek_to_elements(&reader->elements));
    CLT_TRY(clt_read_npy_header(&header, reader->file.stream, reader->end));
    reader->elements.file_offset = (uint64_t)ftello(reader->file.stream);
    reader->elements.layout = header.layout;
    reader->elements.big_endian = header.big_endian;
    return CLT_OK;
}

/* Close the reader whether or not this succeeds. */
static clt_status open_entry(entry_reader *reader, const clt_dump_entry *entry,
                             clt_threads *threads) {
    *reader = (entry_reader){.entry = entry};
    if (entry->unsupported[0])
        return clt_fail(CLT_BAD_FILE, "%s is not supported", entry->unsupported);
    CLT_TRY(clt_input_open(&reader->file, entry->path));
    CLT_TRY(clt_check_unchanged(reader->file.stream, entry->version));
    if (entry->packing != CLT_NOT_IN_ZIP)
        CLT_TRY(clt_unzip(&reader->file, entry, threads));
    const bool inflated = entry->packing == CLT_DEFLATED_IN_ZIP;
    const uint64_t offset = inflated ? 0 : entry->offset;
    const uint64_t bytes = inflated ? reader->file.version.bytes : entry->bytes;
    reader->end = offset + bytes;
    reader->elements =
        (clt_elements){.file = &reader->file, .file_offset = offset, .layout = entry->layout};
    if (entry->content == CLT_HOLDS_BYTES)
        return clt_view_init(&reader->elements.layout, CLT_UINT8, 1, &(int64_t){(int64_t)bytes});
    return entry->content == CLT_HOLDS_NPY ? skip_npy_header(reader) : CLT_OK;
}

/* Closes the file as clt_input_close does, and adds the entry's name to any failure. */
static clt_status close_entry(entry_reader *reader, clt_status status) {
    const clt_dump_entry *entry = reader->entry;
    status = clt_input_close(&reader->file, status);
    const bool is_member = entry->packing != CLT_NOT_IN_ZIP || entry->content == CLT_HOLDS_ELEMENTS;
    if (status == CLT_OK || !is_member)
        return clt_named(entry->path, status);
    char subject[1024];
    snprintf(subject, sizeof subject, "%s, tensor '%s'", entry->path, entry->name);
    return clt_named(subject, status);
}

/* A member of a .npz can hold more than its array, and listing does not look inside. */
static clt_status check_nothing_follows(const entry_reader *reader) {
    const clt_elements *elements = &reader->elements;
    const uint64_t left = reader->end - elements->file_offset - clt_view_bytes(&elements->layout);
    if (left > 0)
        return clt_fail(CLT_BAD_FILE,
                        "%" PRIu64 " bytes follow the array that its header describes", left);
    return CLT_OK;
}

/* A failure leaves the reader closed. */
static clt_status open_to_compare(entry_reader *reader, const clt_dump_entry *entry,
                                  clt_threads *threads) {
    clt_status status = open_entry(reader, entry, threads);
    if (status == CLT_OK)
        status = check_nothing_follows(reader);
    return status == CLT_OK ? CLT_OK : close_entry(reader, status);
}

static clt_status compare_entries(clt_comparison *comparison, clt_threads *threads,
                                  const clt_dump_entry *actual, const clt_dump_entry *expected,
                                  const clt_compare_options *options) {
    entry_reader sides[2];
    CLT_TRY(open_to_compare(&sides[0], actual, threads));
    clt_status status = open_to_compare(&sides[1], expected, threads);
    if (status == CLT_OK)
        status = clt_compare_elements(comparison, threads, &sides[0].elements, &sides[1].elements,
                                      options);
    for (int side = 0; side < 2; side++) {
        const clt_status closed = close_entry(&sides[side], CLT_OK);
        status = closed == CLT_OK ? status : closed;
    }
    return status;
}

clt_status clt_dump_compare(clt_comparison *comparison, clt_context *context,
                            const clt_dump *actual, size_t actual_index, const clt_dump *expected,
                            size_t expected_index, const clt_compare_options *options) {
    CLT_REQUIRE(comparison);
    if (!context || actual_index >= clt_dump_count(actual) ||
        expected_index >= clt_dump_count(expected))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "dump_compare: the context is NULL, or an index is out of range");
    const clt_compare_options exact = {.map = options ? options->map : NULL};
    if (!clt_dump_is_tensor(actual, actual_index) || !clt_dump_is_tensor(expected, expected_index))
        options = &exact;
    const clt_status status =
        compare_entries(comparison, &context->threads, &actual->entries[actual_index],
                        &expected->entries[expected_index], options);
    if (status != CLT_OK) /* what was read of a changing file proves nothing */
        *comparison = (clt_comparison){0};
    return status;
}

static clt_status load_entry(clt_tensor **result, clt_context *context,
                             const clt_dump_entry *entry) {
    entry_reader reader;
    clt_tensor *made = NULL;
    clt_status status = open_entry(&reader, entry, &context->threads);
    if (status == CLT_OK)
        status = seek_to_elements(&reader.elements);
    if (status == CLT_OK)
        status = clt_read_tensor(&made, context, reader.file.stream, &reader.elements.layout,
                                 reader.elements.big_endian);
    return clt_deliver(result, made, close_entry(&reader, status));
}

static clt_status load_only_tensor(clt_tensor **result, clt_context *context, const clt_dump *dump,
                                   const char *path) {
    const clt_dump_entry *first = NULL;
    size_t tensors = 0;
    for (size_t i = 0; i < dump->count; i++) {
        if (!clt_dump_is_tensor(dump, i))
            continue;
        if (!first)
            first = &dump->entries[i];
        tensors++;
    }
    if (tensors == 1)
        return load_entry(result, context, first);
    return clt_named(path, clt_fail(CLT_BAD_ARGUMENT, "it has %zu tensors; name one, as in %s:%s",
                                    tensors, path, first ? first->name : "NAME"));
}

clt_status clt_load(clt_tensor **result, clt_context *context, const char *path) {
    if (!result)
        return clt_fail(CLT_BAD_ARGUMENT, "load: result is NULL");
    if (!context || !path)
        return clt_fail(CLT_BAD_ARGUMENT, "load: %s is NULL", path ? "context" : "path");
    /* A .npy file is read as a stream, so that a pipe works too. */
    if (!clt_ends_with(path, ".npz") && !clt_ends_with(path, ".safetensors") &&
        !clt_find_member(path))
        return CLT_PUBLIC_CALL(path, clt_load_npy(result, context, path));
    clt_dump *dump = NULL;
    CLT_TRY(clt_dump_open(&dump, path));
    const clt_status status = load_only_tensor(result, context, dump, path);
    clt_dump_close(dump);
    return status;
}
