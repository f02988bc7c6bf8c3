/* Reads the tensors that a dump lists, by mapping their files. */
#include "core/host_memory.h"
#include "core/tensor.h"
#include "io/dump.h"
#include "io/npy_header.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BATCH_BYTES = 8 << 20 };

clt_status clt_map_file(clt_mapping *mapping, int descriptor) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode))
        return clt_fail(CLT_IO_ERROR, "this must be a regular file");
    if (facts.st_size == 0)
        return clt_fail(CLT_BAD_FILE, "it is empty");
    void *data = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (data == MAP_FAILED)
        return clt_fail(CLT_IO_ERROR, "cannot map: %s", strerror(errno));
    *mapping = (clt_mapping){data, (size_t)facts.st_size};
    return CLT_OK;
}

clt_status clt_map_path(clt_mapping *mapping, const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return clt_fail(CLT_IO_ERROR, "cannot open: %s", strerror(errno));
    const clt_status status = clt_map_file(mapping, descriptor);
    close(descriptor);
    return status;
}

void clt_unmap(clt_mapping *mapping) {
    if (mapping->data)
        munmap((void *)mapping->data, mapping->bytes);
    *mapping = (clt_mapping){0};
}

static clt_status read_npy(clt_elements *elements, clt_mapping npy) {
    FILE *stream = fmemopen((void *)npy.data, npy.bytes, "rb");
    if (!stream)
        return clt_out_of_memory(BUFSIZ);
    clt_npy_header header;
    const clt_status status = clt_read_npy_header(&header, stream, npy.bytes);
    if (status == CLT_OK)
        *elements =
            (clt_elements){npy.data + ftell(stream), header.layout, header.big_endian, true};
    fclose(stream);
    return status;
}

static clt_status map_entry(clt_elements *elements, clt_mapping *mapping,
                            const clt_dump_entry *entry, clt_threads *threads) {
    if (entry->unsupported[0])
        return clt_fail(CLT_BAD_FILE, "the dtype %s is not supported", entry->unsupported);
    CLT_TRY(clt_map_path(mapping, entry->path));
    if (entry->storing == CLT_STORED_NPY)
        return read_npy(elements, *mapping);
    if (entry->offset > mapping->bytes || entry->bytes > mapping->bytes - entry->offset)
        return clt_fail(CLT_BAD_FILE, "the file is cut short");
    clt_mapping member = {mapping->data + entry->offset, entry->bytes};
    if (entry->storing == CLT_STORED_RAW) {
        *elements = (clt_elements){member.data, entry->layout, false, true};
        return CLT_OK;
    }
    CLT_TRY(clt_unzip(&member, mapping, entry, threads));
    return read_npy(elements, member);
}

clt_status clt_map_entry(clt_elements *elements, clt_mapping *mapping, const clt_dump_entry *entry,
                         clt_threads *threads) {
    *mapping = (clt_mapping){0};
    const clt_status status = map_entry(elements, mapping, entry, threads);
    if (status == CLT_OK || entry->storing == CLT_STORED_NPY)
        return clt_named(entry->path, status);
    char subject[1024];
    snprintf(subject, sizeof subject, "%s, tensor '%s'", entry->path, entry->name);
    return clt_named(subject, status);
}

clt_status clt_dump_compare(clt_comparison *comparison, clt_context *context,
                            const clt_dump *actual, size_t actual_index, const clt_dump *expected,
                            size_t expected_index, const clt_compare_options *options) {
    if (!context || actual_index >= clt_dump_count(actual) ||
        expected_index >= clt_dump_count(expected))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "dump_compare: the context is NULL, or an index is out of range");
    const clt_dump_entry *entries[] = {&actual->entries[actual_index],
                                       &expected->entries[expected_index]};
    clt_mapping mappings[2] = {0};
    clt_elements sides[2];
    clt_status status = CLT_OK;
    for (int side = 0; side < 2 && status == CLT_OK; side++)
        status = clt_map_entry(&sides[side], &mappings[side], entries[side], &context->threads);
    if (status == CLT_OK)
        status = clt_compare_elements(comparison, &context->threads, &sides[0], &sides[1], options);
    clt_unmap(&mappings[0]);
    clt_unmap(&mappings[1]);
    return status;
}

static clt_status upload_elements(const clt_view *view, const clt_elements *elements) {
    const size_t bytes = clt_view_bytes(view);
    char *swapped = elements->big_endian ? malloc(BATCH_BYTES) : NULL;
    clt_status status = swapped || !elements->big_endian ? CLT_OK : clt_out_of_memory(BATCH_BYTES);
    for (size_t start = 0; start < bytes && status == CLT_OK; start += BATCH_BYTES) {
        const size_t part = bytes - start < BATCH_BYTES ? bytes - start : BATCH_BYTES;
        if (swapped)
            clt_swap_bytes(memcpy(swapped, elements->data + start, part), part,
                           clt_item_size(view->dtype));
        status = clt_write_bytes(view, start, swapped ? swapped : elements->data + start, part);
        clt_drop_file_pages(elements->data + start, part);
    }
    free(swapped);
    return status;
}

static clt_status load_entry(clt_tensor **result, clt_context *context,
                             const clt_dump_entry *entry) {
    clt_mapping mapping;
    clt_elements elements;
    clt_tensor *made = NULL;
    clt_status status = clt_map_entry(&elements, &mapping, entry, &context->threads);
    if (status == CLT_OK)
        status = clt_named(entry->path, clt_tensor_allocate(&made, context, &elements.layout));
    if (status == CLT_OK)
        status = clt_named(entry->path, upload_elements(&made->view, &elements));
    clt_unmap(&mapping);
    return clt_deliver(result, made, status);
}

clt_status clt_load(clt_tensor **result, clt_context *context, const char *path) {
    if (!result || !context || !path)
        return clt_fail(CLT_BAD_ARGUMENT, "load: %s is NULL",
                        !result ? "result"
                        : path  ? "context"
                                : "path");
    if (!clt_ends_with(path, ".npz") && !clt_ends_with(path, ".safetensors") &&
        !clt_find_member(path))
        return clt_named(path,
                         clt_load_npy(result, context, path)); /* as a stream, so that pipes work */
    clt_dump *dump = NULL;
    CLT_TRY(clt_dump_open(&dump, path));
    const clt_status status =
        dump->count == 1
            ? load_entry(result, context, dump->entries)
            : clt_named(path,
                        clt_fail(CLT_BAD_ARGUMENT, "it has %zu tensors; name one, as in %s:%s",
                                 dump->count, path, dump->count ? dump->entries[0].name : "NAME"));
    clt_dump_close(dump);
    return status;
}
