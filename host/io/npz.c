/* Lists .npz files, which are zip archives of .npy files. libzip reads only the directory, since
 * its streams can neither seek in compressed data nor be shared by threads. */
#include "io/dump.h"

#include <zip.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* The record that ends an archive lies within this many bytes of its end. */
enum { END_RECORD_BYTES = 22, END_RECORD_REACH = END_RECORD_BYTES + UINT16_MAX };

typedef struct {
    clt_input_file *file;
    const char *path;
    const char *prefix;
    zip_t *zip;
    FILE *stream;       /* which libzip reads and owns */
    int64_t data_start; /* these two span the members that have data */
    int64_t data_end;
} archive;

/* libzip blames the archive for some of its failed allocations, so clear errno before calling it.
 */
static clt_status failure_of(zip_error_t *error) {
    if (errno == ENOMEM)
        return clt_fail(CLT_OUT_OF_MEMORY, "cannot allocate memory to read the zip archive");
    if (zip_error_code_zip(error) == ZIP_ER_NOZIP)
        return clt_fail(CLT_BAD_FILE, "not a zip archive, or one that is cut short");
    return clt_fail(CLT_BAD_FILE, "the zip archive is damaged: %s", zip_error_strerror(error));
}

static clt_status open_archive(archive *npz) {
    const int descriptor = fcntl(fileno(npz->file->stream), F_DUPFD_CLOEXEC, 0);
    npz->stream = clt_stream_of(descriptor, "rb");
    if (!npz->stream)
        return clt_fail(CLT_IO_ERROR, "cannot open: %s", strerror(errno));
    zip_error_t error;
    zip_error_init(&error);
    errno = 0;
    zip_source_t *source = zip_source_filep_create(npz->stream, 0, -1, &error);
    npz->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    const clt_status status = npz->zip ? CLT_OK : failure_of(&error);
    zip_error_fini(&error);
    if (!source)
        fclose(npz->stream);
    else if (!npz->zip)
        zip_source_free(source);
    return status;
}

/* libzip has no call for where a member's data lies, but reading its first byte shows it. */
static clt_status locate_data(clt_dump_entry *entry, archive *npz, uint64_t index) {
    zip_file_t *member = zip_fopen_index(npz->zip, index, ZIP_FL_COMPRESSED);
    if (!member)
        return failure_of(zip_get_error(npz->zip));
    char byte = 0;
    const bool has_data = zip_fread(member, &byte, 1) == 1;
    entry->offset = (uint64_t)ftello(npz->stream) - 1;
    zip_fclose(member);
    if (!has_data || entry->bytes > npz->file->version.bytes - entry->offset)
        return clt_fail(CLT_BAD_FILE, "the file is cut short");
    npz->data_start = clt_smaller(npz->data_start, (int64_t)entry->offset);
    npz->data_end = clt_larger(npz->data_end, (int64_t)(entry->offset + entry->bytes));
    return CLT_OK;
}

static clt_status list_member(clt_dump *dump, archive *npz, uint64_t index) {
    zip_stat_t facts;
    errno = 0;
    if (zip_stat_index(npz->zip, index, ZIP_FL_ENC_RAW, &facts) != 0)
        return failure_of(zip_get_error(npz->zip));
    const bool is_npy = clt_ends_with(facts.name, ".npy");
    clt_dump_entry entry = {
        .version = npz->file->version,
        .content = is_npy ? CLT_HOLDS_NPY : CLT_HOLDS_BYTES,
        .packing = facts.comp_method == ZIP_CM_STORE ? CLT_STORED_IN_ZIP : CLT_DEFLATED_IN_ZIP,
        .bytes = facts.comp_size,
        .inflated_bytes = facts.size,
        .crc = facts.crc,
    };
    if (facts.encryption_method != ZIP_EM_NONE)
        return clt_fail(CLT_BAD_FILE, "'%s' is encrypted", facts.name);
    if (facts.comp_method != ZIP_CM_STORE && facts.comp_method != ZIP_CM_DEFLATE)
        strcpy(entry.unsupported, "compression other than deflate");
    if (entry.bytes > 0)
        CLT_TRY(locate_data(&entry, npz, index));
    const bool is_folder = clt_ends_with(facts.name, "/") && facts.size == 0;
    if (is_folder || strncmp(facts.name, "__MACOSX/", 9) == 0)
        return CLT_OK;
    return clt_dump_add(dump, entry, npz->path, npz->prefix, facts.name,
                        strlen(facts.name) - (is_npy ? strlen(".npy") : 0));
}

/* A signature, two disk numbers of 0, and a count of members given twice. */
static bool is_end_record(const char *bytes) {
    return memcmp(bytes, "PK\5\6\0\0\0\0", 8) == 0 && (bytes[8] || bytes[9]) &&
           memcmp(bytes + 8, bytes + 10, 2) == 0;
}

static int count_end_records(clt_input_file *file, char *buffer, int64_t start, int64_t end) {
    const int64_t bytes = clt_smaller(end - start, END_RECORD_REACH);
    if (!clt_input_read(file, buffer, (size_t)bytes, (uint64_t)(end - bytes)))
        return 0;
    int count = 0;
    for (int64_t i = 0; i + END_RECORD_BYTES <= bytes; i++)
        count += is_end_record(buffer + i);
    return count;
}

/* np.savez can put one archive after another in an open file, and libzip would list only one. */
static clt_status check_is_only_archive(const archive *npz) {
    char *buffer = malloc(END_RECORD_REACH);
    if (!buffer)
        return clt_out_of_memory(END_RECORD_REACH);
    const int archives =
        count_end_records(npz->file, buffer, 0, npz->data_start) +
        count_end_records(npz->file, buffer, npz->data_end, (int64_t)npz->file->version.bytes);
    free(buffer);
    return archives > 1 ? clt_fail(CLT_BAD_FILE, "it holds one zip archive after another") : CLT_OK;
}

clt_status clt_list_npz(clt_dump *dump, clt_input_file *file, const char *path,
                        const char *prefix) {
    archive npz = {file, path, prefix, .data_start = INT64_MAX};
    CLT_TRY(open_archive(&npz));
    const uint64_t count = (uint64_t)zip_get_num_entries(npz.zip, 0);
    clt_status status = clt_check_tensor_count(count);
    for (uint64_t i = 0; i < count && status == CLT_OK; i++)
        status = list_member(dump, &npz, i);
    if (status == CLT_OK && npz.data_end > 0)
        status = check_is_only_archive(&npz);
    zip_discard(npz.zip);
    return status;
}
