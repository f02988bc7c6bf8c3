/* .safetensors files: the length of a JSON header, the header, and then the tensors' bytes. */
#include "core/tensor.h"
#include "io/dump.h"
#include "io/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADER = 100000000, LENGTH_BYTES = 8, WIDEST_ITEM = 8 };

static const char *const dtype_names[CLT_DTYPE_COUNT] = {
    [CLT_BOOL] = "BOOL",  [CLT_UINT8] = "U8",    [CLT_INT8] = "I8",       [CLT_INT16] = "I16",
    [CLT_INT32] = "I32",  [CLT_INT64] = "I64",   [CLT_UINT16] = "U16",    [CLT_UINT32] = "U32",
    [CLT_UINT64] = "U64", [CLT_FLOAT16] = "F16", [CLT_BFLOAT16] = "BF16", [CLT_FLOAT32] = "F32",
    [CLT_FLOAT64] = "F64"};

/* The entry's offset counts from the start of the data, which has this many bytes. */
static clt_status read_entry(clt_dump_entry *entry, const char *name, json_t *description,
                             uint64_t data_bytes) {
    const char *dtype_name = json_string_value(json_object_get(description, "dtype"));
    const json_t *shape = json_object_get(description, "shape");
    int64_t offsets[2] = {-1, -1};
    int64_t sizes[CLT_MAX_RANK];
    const bool has_offsets =
        clt_read_json_ints(offsets, 2, json_object_get(description, "data_offsets"));
    const json_int_t start = offsets[0];
    const json_int_t end = offsets[1];
    if (!dtype_name || !clt_read_json_ints(sizes, CLT_MAX_RANK, shape) || !has_offsets ||
        start < 0 || end < start)
        return clt_fail(
            CLT_BAD_FILE,
            "'%s' needs a dtype, a shape of up to %d dims, and two data_offsets in order", name,
            CLT_MAX_RANK);
    if ((uint64_t)end > data_bytes)
        return clt_fail(
            CLT_BAD_FILE,
            "the file is cut short: '%s' ends at byte %lld of the data, which has %" PRIu64, name,
            end, data_bytes);
    *entry = (clt_dump_entry){.content = CLT_HOLDS_ELEMENTS, .offset = start, .bytes = end - start};
    clt_dtype dtype = 0;
    while (dtype < CLT_DTYPE_COUNT && strcmp(dtype_name, dtype_names[dtype]) != 0)
        dtype++;
    if (dtype == CLT_DTYPE_COUNT) { /* an error only if this tensor is read */
        snprintf(entry->unsupported, sizeof entry->unsupported, "the dtype '%.20s'", dtype_name);
        return CLT_OK;
    }
    if (clt_view_init(&entry->layout, dtype, (int)json_array_size(shape), sizes) != CLT_OK ||
        clt_view_bytes(&entry->layout) != entry->bytes)
        return clt_fail(CLT_BAD_FILE, "'%s' has %" PRIu64 " bytes, which does not fit %s %s", name,
                        entry->bytes, dtype_name,
                        clt_shape_text((int)json_array_size(shape), sizes).text);
    return CLT_OK;
}

static int by_offset(const void *a, const void *b) {
    const uint64_t first = ((const clt_dump_entry *)a)->offset;
    const uint64_t second = ((const clt_dump_entry *)b)->offset;
    return (first > second) - (first < second);
}

/* The format allows no bytes that belong to no tensor, and comparing would miss them. */
static clt_status check_for_gaps(clt_dump *dump, size_t first_entry, uint64_t data_start,
                                 uint64_t file_bytes) {
    if (dump->count > first_entry)
        qsort(dump->entries + first_entry, dump->count - first_entry, sizeof *dump->entries,
              by_offset);
    uint64_t covered = data_start;
    for (size_t i = first_entry; i < dump->count && dump->entries[i].offset <= covered; i++)
        covered = clt_larger((int64_t)covered,
                             (int64_t)(dump->entries[i].offset + dump->entries[i].bytes));
    if (covered < file_bytes)
        return clt_fail(CLT_BAD_FILE, "byte %" PRIu64 " of the data belongs to no tensor",
                        covered - data_start);
    return CLT_OK;
}

static clt_status list_entries(clt_dump *dump, json_t *header, uint64_t data_start,
                               clt_file_version version, const char *path, const char *prefix) {
    const size_t first_entry = dump->count;
    if (!json_is_object(header))
        return clt_fail(CLT_BAD_FILE, "the header is not a JSON object");
    CLT_TRY(clt_check_tensor_count(json_object_size(header) -
                                   (json_object_get(header, "__metadata__") != NULL)));
    for (void *at = json_object_iter(header); at; at = json_object_iter_next(header, at)) {
        const char *name = json_object_iter_key(at);
        if (strcmp(name, "__metadata__") == 0)
            continue;
        clt_dump_entry entry;
        CLT_TRY(read_entry(&entry, name, json_object_iter_value(at), version.bytes - data_start));
        entry.version = version;
        entry.offset += data_start;
        CLT_TRY(clt_dump_add(dump, entry, path, prefix, name, strlen(name)));
    }
    return check_for_gaps(dump, first_entry, data_start, version.bytes);
}

clt_status clt_list_safetensors(clt_dump *dump, clt_input_file *file, const char *path,
                                const char *prefix) {
    uint64_t length = UINT64_MAX;
    if (file->version.bytes >= LENGTH_BYTES && !clt_input_read(file, &length, LENGTH_BYTES, 0))
        return CLT_IO_ERROR;
    if (length > LONGEST_HEADER)
        return clt_fail(CLT_BAD_FILE,
                        "not a .safetensors file, or its header is above the limit of %d bytes",
                        LONGEST_HEADER);
    if (length > file->version.bytes - LENGTH_BYTES)
        return clt_fail(CLT_BAD_FILE, "the file is cut short in its header");
    json_t *header = NULL;
    CLT_TRY(clt_read_json(&header, file, LENGTH_BYTES, length, "the header"));
    const clt_status status =
        list_entries(dump, header, LENGTH_BYTES + length, file->version, path, prefix);
    json_decref(header);
    return status;
}

/* The widest elements come first, which aligns every tensor without the gaps that are forbidden. */
static void order_for_alignment(size_t *order, size_t count, const clt_tensor *const *tensors) {
    for (int item_size = WIDEST_ITEM; item_size > 0; item_size /= 2) {
        for (size_t i = 0; i < count; i++) {
            if (clt_item_size(tensors[i]->view.dtype) == item_size)
                *order++ = i;
        }
    }
}

static clt_status write_header(clt_new_file *file, size_t count, const clt_tensor *const *tensors,
                               const size_t *order) {
    json_t *header = json_object();
    bool complete = true;
    json_int_t start = 0;
    for (size_t i = 0; i < count; i++) {
        const clt_view *view = &tensors[order[i]]->view;
        const json_int_t end = start + (json_int_t)clt_view_bytes(view);
        char name[24];
        snprintf(name, sizeof name, "%zu", order[i]);
        complete &=
            json_object_set_new(header, name,
                                json_pack("{s:s, s:o, s:[II]}", "dtype", dtype_names[view->dtype],
                                          "shape", clt_json_ints(view->rank, view->sizes),
                                          "data_offsets", start, end)) == 0;
        start = end;
    }
    char *text = complete ? json_dumps(header, JSON_COMPACT) : NULL;
    json_decref(header);
    if (!text)
        return clt_fail(CLT_OUT_OF_MEMORY, "cannot allocate memory for the header");
    const uint64_t length = clt_round_up((int64_t)strlen(text), LENGTH_BYTES); /* aligns the data */
    clt_status status = clt_new_file_write(file, &length, LENGTH_BYTES);
    if (status == CLT_OK)
        status = clt_new_file_write(file, text, strlen(text));
    if (status == CLT_OK)
        status = clt_new_file_write(file, "        ", length - strlen(text));
    free(text);
    return status;
}

clt_status clt_write_safetensors(clt_new_file *file, size_t count,
                                 const clt_tensor *const *tensors) {
    if (clt_check_tensor_count(count) != CLT_OK)
        return CLT_BAD_ARGUMENT;
    size_t *order = calloc(count, sizeof *order);
    if (!order)
        return clt_out_of_memory(count * sizeof *order);
    order_for_alignment(order, count, tensors);
    clt_status status = write_header(file, count, tensors, order);
    for (size_t i = 0; i < count && status == CLT_OK; i++)
        status = clt_write_elements(file, tensors[order[i]]);
    free(order);
    return status;
}
