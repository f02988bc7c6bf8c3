/* .npz files: zip archives of .npy files. minizip reads the directory, and zlib the data. */
#include "core/host_memory.h"
#include "io/dump.h"

#include <minizip/unzip.h>
#include <zlib.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH_BYTES = 4 << 20, LONGEST_NAME = UINT16_MAX, IS_ENCRYPTED = 1 };

static clt_status damaged(const char *what) {
    return clt_fail(CLT_BAD_FILE, "the zip archive is damaged: %s", what);
}

static clt_status list_current(clt_dump *dump, unzFile zip, const char *path, const char *prefix) {
    char name[LONGEST_NAME + 1];
    unz_file_info64 facts;
    if (unzGetCurrentFileInfo64(zip, &facts, name, sizeof name, NULL, 0, NULL, 0) != UNZ_OK)
        return damaged("its directory cannot be read");
    if (!clt_ends_with(name, ".npy") || strncmp(name, "__MACOSX/", 9) == 0)
        return CLT_OK;
    if ((facts.flag & IS_ENCRYPTED) ||
        (facts.compression_method != 0 && facts.compression_method != Z_DEFLATED))
        return clt_fail(CLT_BAD_FILE, "'%s' is encrypted, or compressed other than by deflate",
                        name);
    if (unzOpenCurrentFile2(zip, NULL, NULL, 1) != UNZ_OK)
        return damaged("a member's header does not match the directory");
    const clt_dump_entry entry = {
        .storing = facts.compression_method ? CLT_DEFLATED_IN_ZIP : CLT_STORED_IN_ZIP,
        .offset = unzGetCurrentFileZStreamPos64(zip),
        .bytes = facts.compressed_size,
        .inflated_bytes = facts.uncompressed_size,
        .crc = (uint32_t)facts.crc,
    };
    unzCloseCurrentFile(zip);
    return clt_dump_add(dump, entry, path, prefix, name, strlen(name) - strlen(".npy"));
}

clt_status clt_list_npz(clt_dump *dump, const char *path, const char *prefix) {
    clt_mapping file = {0};
    CLT_TRY(clt_map_path(&file, path)); /* minizip would hang on a pipe, and names no cause */
    clt_unmap(&file);
    unzFile zip = unzOpen64(path);
    unz_global_info64 archive;
    if (!zip)
        return clt_fail(CLT_BAD_FILE, "not a zip archive with members, or one that is cut short");
    unzGetGlobalInfo64(zip, &archive);
    clt_status status = clt_check_tensor_count(archive.number_entry);
    for (uint64_t i = 0; i < archive.number_entry && status == CLT_OK; i++) {
        const int code = i ? unzGoToNextFile(zip) : unzGoToFirstFile(zip);
        status = code == UNZ_OK ? list_current(dump, zip, path, prefix)
                                : damaged("its directory cannot be read");
    }
    unzClose(zip);
    return status;
}

/* A CRC of the whole is the XOR of its parts' CRCs, each advanced past the bytes that follow it. */
typedef struct {
    clt_mapping member;
    _Atomic uint32_t crc;
} crc_job;

static void add_crc(void *argument, int64_t first, int64_t end) {
    crc_job *job = argument;
    uLong crc = 0;
    for (int64_t start = first; start < end; start += BATCH_BYTES) {
        const size_t part = (size_t)clt_smaller(BATCH_BYTES, end - start);
        crc = crc32_z(crc, (const Bytef *)job->member.data + start, part);
        clt_drop_file_pages(job->member.data + start, part);
    }
    job->crc ^= (uint32_t)crc32_combine(crc, 0, (z_off_t)job->member.bytes - end);
}

static clt_status inflate_to(FILE *out, z_stream *stream, clt_mapping member,
                             uint64_t expected_bytes) {
    Bytef buffer[1 << 16];
    size_t consumed = 0;
    for (int code = Z_OK; code != Z_STREAM_END;) {
        if (stream->avail_in == 0) {
            const size_t behind = clt_smaller((int64_t)consumed, BATCH_BYTES);
            clt_drop_file_pages(member.data + consumed - behind, behind);
            stream->next_in = (Bytef *)member.data + consumed;
            stream->avail_in = (uInt)clt_smaller(BATCH_BYTES, (int64_t)(member.bytes - consumed));
            consumed += stream->avail_in;
        }
        stream->next_out = buffer;
        stream->avail_out = sizeof buffer;
        code = inflate(stream, Z_NO_FLUSH);
        if ((code != Z_OK && code != Z_STREAM_END) || stream->total_out > expected_bytes)
            return damaged("the data cannot be decompressed");
        fwrite(buffer, 1, sizeof buffer - stream->avail_out, out);
        if (ferror(out) || (code == Z_STREAM_END && fflush(out) != 0))
            return clt_fail(CLT_IO_ERROR, "cannot decompress to $TMPDIR: %s", strerror(errno));
    }
    return CLT_OK;
}

/* To a file with no name, so that a tensor of any size can be read in any order. */
static clt_status inflate_member(clt_mapping *inflated, clt_mapping member,
                                 uint64_t expected_bytes) {
    const char *folder = getenv("TMPDIR");
    char path[4096];
    snprintf(path, sizeof path, "%s/cltensor-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return clt_fail(CLT_IO_ERROR, "cannot decompress to $TMPDIR: %s", strerror(errno));
    unlink(path);
    FILE *out = fdopen(descriptor, "wb");
    z_stream stream = {0};
    clt_status status = out && inflateInit2(&stream, -MAX_WBITS) == Z_OK
                            ? inflate_to(out, &stream, member, expected_bytes)
                            : clt_out_of_memory(1 << MAX_WBITS);
    if (status == CLT_OK)
        status = clt_map_file(inflated, descriptor);
    inflateEnd(&stream);
    out ? fclose(out) : close(descriptor);
    return status;
}

clt_status clt_unzip(clt_mapping *member, clt_mapping *file, const clt_dump_entry *entry,
                     clt_threads *threads) {
    if (entry->storing == CLT_DEFLATED_IN_ZIP) {
        CLT_TRY(inflate_member(member, *member, entry->inflated_bytes));
        clt_unmap(file);
        *file = *member;
    }
    crc_job job = {.member = *member};
    clt_parallel(threads, (int64_t)member->bytes, 8 * (int64_t)member->bytes, add_crc, &job);
    return job.crc == entry->crc ? CLT_OK : damaged("the data fails its CRC");
}
