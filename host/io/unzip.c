/* Checks and inflates the data of a zip archive's member. */
#include "io/dump.h"

#include <zlib.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_BYTES = 256 << 10 };

static clt_status damaged(const char *what) {
    return clt_fail(CLT_BAD_FILE, "the zip archive is damaged: %s", what);
}

static clt_status cannot_decompress(void) {
    return clt_fail(CLT_IO_ERROR, "cannot decompress to $TMPDIR: %s", strerror(errno));
}

/* A CRC of the whole is the XOR of its parts' CRCs, each advanced past the bytes that follow it. */
typedef struct {
    clt_input_file *file;
    uint64_t offset;
    int64_t bytes;
    _Atomic uint32_t crc;
    atomic_bool out_of_memory;
} crc_job;

static void add_crc(void *argument, int64_t first, int64_t end) {
    crc_job *job = argument;
    Bytef *batch = malloc(BATCH_BYTES);
    if (!batch) {
        job->out_of_memory = true;
        return;
    }
    uLong crc = 0;
    for (int64_t start = first; start < end; start += BATCH_BYTES) {
        const size_t part = (size_t)clt_smaller(BATCH_BYTES, end - start);
        if (!clt_input_read(job->file, batch, part, job->offset + start))
            break;
        crc = crc32_z(crc, batch, part);
    }
    job->crc ^= (uint32_t)crc32_combine(crc, 0, (z_off_t)(job->bytes - end));
    free(batch);
}

static clt_status check_crc(crc_job *job, uint32_t expected, clt_threads *threads) {
    if (job->bytes > 0)
        clt_parallel(threads, job->bytes, 8 * job->bytes, add_crc, job);
    if (job->out_of_memory)
        return clt_out_of_memory(BATCH_BYTES);
    return job->crc == expected ? CLT_OK : damaged("the data fails its CRC");
}

typedef struct {
    z_stream stream;
    Bytef deflated[BATCH_BYTES];
    Bytef inflated[BATCH_BYTES];
} inflater;

static clt_status inflate_batches(FILE *out, inflater *work, clt_input_file *file,
                                  const clt_dump_entry *entry) {
    z_stream *stream = &work->stream;
    uint64_t consumed = 0;
    for (int code = Z_OK; code != Z_STREAM_END;) {
        if (stream->avail_in == 0) {
            stream->next_in = work->deflated;
            stream->avail_in = (uInt)clt_smaller(BATCH_BYTES, (int64_t)(entry->bytes - consumed));
            if (!clt_input_read(file, work->deflated, stream->avail_in, entry->offset + consumed))
                return CLT_IO_ERROR;
            consumed += stream->avail_in;
        }
        stream->next_out = work->inflated;
        stream->avail_out = BATCH_BYTES;
        code = inflate(stream, Z_NO_FLUSH);
        if (code == Z_MEM_ERROR)
            return clt_out_of_memory(1 << MAX_WBITS);
        if ((code != Z_OK && code != Z_STREAM_END) || stream->total_out > entry->inflated_bytes)
            return damaged("the data cannot be decompressed");
        fwrite(work->inflated, 1, BATCH_BYTES - stream->avail_out, out);
        if (ferror(out))
            return cannot_decompress();
    }
    return fflush(out) == 0 ? CLT_OK : cannot_decompress();
}

static clt_status inflate_to(FILE *out, clt_input_file *file, const clt_dump_entry *entry) {
    inflater *work = malloc(sizeof *work);
    if (!work)
        return clt_out_of_memory(sizeof *work);
    work->stream = (z_stream){0};
    const clt_status status = inflateInit2(&work->stream, -MAX_WBITS) == Z_OK
                                  ? inflate_batches(out, work, file, entry)
                                  : clt_out_of_memory(1 << MAX_WBITS);
    inflateEnd(&work->stream);
    free(work);
    return status;
}

/* Inflates the member to a scratch file, so that a tensor of any size can be read in any order. */
static clt_status replace_with_inflated(clt_input_file *file, const clt_dump_entry *entry) {
    FILE *scratch = clt_open_scratch_file();
    if (!scratch)
        return cannot_decompress();
    const clt_status status = clt_input_close(file, inflate_to(scratch, file, entry));
    if (status == CLT_OK)
        return clt_input_adopt(file, scratch);
    fclose(scratch);
    return status;
}

clt_status clt_unzip(clt_input_file *file, const clt_dump_entry *entry, clt_threads *threads) {
    if (entry->packing == CLT_STORED_IN_ZIP)
        return check_crc(&(crc_job){file, entry->offset, (int64_t)entry->bytes}, entry->crc,
                         threads);
    CLT_TRY(replace_with_inflated(file, entry));
    return check_crc(&(crc_job){file, 0, (int64_t)file->version.bytes}, entry->crc, threads);
}
