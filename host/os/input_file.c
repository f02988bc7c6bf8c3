#include "os/input_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static clt_status cannot_read(int error) {
    return clt_fail(CLT_IO_ERROR, "cannot read: %s", strerror(error));
}

clt_file_version clt_version_of(const struct stat *facts) {
    return (clt_file_version){facts->st_ino, (uint64_t)facts->st_size, facts->st_mtim};
}

clt_status clt_check_unchanged(FILE *stream, clt_file_version version) {
    struct stat now;
    if (fstat(fileno(stream), &now) != 0)
        return cannot_read(errno);
    if (now.st_ino != version.inode || (uint64_t)now.st_size != version.bytes ||
        now.st_mtim.tv_sec != version.modified.tv_sec ||
        now.st_mtim.tv_nsec != version.modified.tv_nsec)
        return clt_fail(CLT_IO_ERROR, "the file changed while it was being read");
    return CLT_OK;
}

FILE *clt_stream_of(int descriptor, const char *mode) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!stream && descriptor >= 0)
        close(descriptor);
    return stream;
}

clt_status clt_input_adopt(clt_input_file *file, FILE *stream) {
    *file = (clt_input_file){0};
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0 || !S_ISREG(facts.st_mode)) {
        fclose(stream);
        return clt_fail(CLT_IO_ERROR, "this must be a regular file");
    }
    *file = (clt_input_file){stream, clt_version_of(&facts)};
    return CLT_OK;
}

clt_status clt_input_open(clt_input_file *file, const char *path) {
    *file = (clt_input_file){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe would hang */
    if (descriptor < 0)
        return clt_fail(CLT_IO_ERROR, "cannot open: %s", strerror(errno));
    FILE *stream = clt_stream_of(descriptor, "rb");
    return stream ? clt_input_adopt(file, stream) : clt_out_of_memory(sizeof(FILE));
}

bool clt_input_read(clt_input_file *file, void *data, size_t bytes, uint64_t offset) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t count =
            pread(fileno(file->stream), (char *)data + done, bytes - done, (off_t)(offset + done));
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            file->read_error = count == 0 ? ENODATA : errno;
            return false;
        }
    }
    return true;
}

clt_status clt_input_close(clt_input_file *file, clt_status status) {
    if (!file->stream)
        return status;
    const clt_status unchanged = clt_check_unchanged(file->stream, file->version);
    fclose(file->stream);
    file->stream = NULL;
    CLT_TRY(unchanged);
    return file->read_error ? cannot_read(file->read_error) : status;
}
