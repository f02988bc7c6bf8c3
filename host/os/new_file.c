#include "os/new_file.h"

#include "base/error.h"
#include "os/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static clt_status cannot_write(void) {
    return clt_fail(CLT_IO_ERROR, "cannot write: %s", strerror(errno));
}

/* Beside the path, since rename cannot cross file systems. Unlike mkstemp, open obeys the umask. */
static clt_status open_temporary(clt_new_file *file, mode_t mode) {
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) < 0)
        return cannot_write();
    const char *slash = strrchr(file->destination.path, '/');
    const int folder_length = slash ? (int)(slash - file->destination.path) + 1 : 0;
    char *name = NULL;
    if (asprintf(&name, "%.*s" CLT_TEMPORARY_PREFIX "%016" PRIx64, folder_length,
                 file->destination.path, unique) < 0)
        return clt_out_of_memory(strlen(file->destination.path));
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) {
        const clt_status status = cannot_write();
        free(name);
        return status;
    }
    file->temporary = name;
    file->stream = clt_stream_of(descriptor, "wb");
    return file->stream ? CLT_OK : clt_out_of_memory(sizeof(FILE));
}

static clt_status open_replacement(clt_new_file *file) {
    const struct stat *old = &file->destination.facts;
    CLT_TRY(open_temporary(file, 0600));
    const int descriptor = fileno(file->stream);
    /* Only root may give a file away, and some file systems have no modes, so both may fail. */
    const int owner_refused =
        fchown(descriptor, geteuid() == 0 ? old->st_uid : (uid_t)-1, old->st_gid);
    (void)owner_refused;
    (void)fchmod(descriptor, old->st_mode & 0777);
    return CLT_OK;
}

clt_status clt_new_file_open(clt_new_file *file, const char *path) {
    *file = (clt_new_file){0};
    const clt_destination *destination = &file->destination;
    CLT_TRY(clt_find_destination(&file->destination, path));
    switch (destination->kind) {
    case CLT_TO_NEW_FILE:
        return open_temporary(file, 0666);
    case CLT_TO_OLD_FILE:
        return open_replacement(file);
    case CLT_TO_MOUNTED_FILE:
        file->stream = clt_open_scratch_file();
        return file->stream
                   ? CLT_OK
                   : clt_fail(CLT_IO_ERROR, "cannot write to $TMPDIR: %s", strerror(errno));
    case CLT_TO_DESCRIPTOR:
        file->stream = clt_stream_of(fcntl(destination->descriptor, F_DUPFD_CLOEXEC, 0), "wb");
        break;
    case CLT_TO_STREAM:
        file->stream = fopen(path, "abe");
        break;
    }
    return file->stream ? CLT_OK : cannot_write();
}

clt_status clt_new_file_open_private(clt_new_file *file, const char *path) {
    *file = (clt_new_file){.destination = {CLT_TO_NEW_FILE, strdup(path)}};
    return file->destination.path ? open_temporary(file, 0600) : clt_out_of_memory(strlen(path));
}

clt_status clt_new_file_write(clt_new_file *file, const void *data, size_t bytes) {
    return bytes == 0 || fwrite(data, 1, bytes, file->stream) == bytes ? CLT_OK : cannot_write();
}

/* So that a full disk shows while the old contents are still whole. */
static clt_status reserve_room(const clt_new_file *file, int target) {
    const off_t bytes = ftello(file->stream);
    const bool reserved = bytes == 0 || fallocate(target, FALLOC_FL_KEEP_SIZE, 0, bytes) == 0;
    return reserved || errno == EOPNOTSUPP ? CLT_OK : cannot_write();
}

static clt_status copy_over(const clt_new_file *file, int target) {
    const off_t bytes = ftello(file->stream);
    for (off_t copied = 0; copied < bytes;) {
        if (sendfile(target, fileno(file->stream), &copied, (size_t)(bytes - copied)) <= 0)
            return cannot_write();
    }
    return ftruncate(target, bytes) == 0 && fdatasync(target) == 0 ? CLT_OK : cannot_write();
}

static clt_status with_mounted_file(const clt_new_file *file,
                                    clt_status (*step)(const clt_new_file *file, int target)) {
    const int target = open(file->destination.path, O_WRONLY | O_CLOEXEC);
    if (target < 0)
        return cannot_write();
    const clt_status status = step(file, target);
    close(target);
    return status;
}

clt_status clt_new_file_close(clt_new_file *file) {
    FILE *stream = file->stream;
    if (fflush(stream) != 0)
        return cannot_write();
    if (file->destination.kind == CLT_TO_MOUNTED_FILE)
        return with_mounted_file(file, reserve_room);
    /* A power cut must not leave an empty file where the old one was. */
    if (file->destination.kind == CLT_TO_OLD_FILE && fdatasync(fileno(stream)) != 0)
        return cannot_write();
    file->stream = NULL;
    return fclose(stream) == 0 ? CLT_OK : cannot_write();
}

clt_status clt_new_file_publish(clt_new_file *file) {
    if (file->destination.kind == CLT_TO_MOUNTED_FILE)
        return with_mounted_file(file, copy_over);
    if (file->temporary && rename(file->temporary, file->destination.path) != 0)
        return cannot_write();
    free(file->temporary);
    file->temporary = NULL;
    return CLT_OK;
}

void clt_new_file_discard(clt_new_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->destination.path);
    *file = (clt_new_file){0};
}

FILE *clt_open_scratch_file(void) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cltensor-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    return clt_stream_of(descriptor, "w+b");
}

void clt_make_folders_for(const char *path, unsigned mode) {
    char *partial = strdup(path);
    for (char *slash = partial ? strchr(partial + 1, '/') : NULL; slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(partial, mode);
        *slash = '/';
    }
    free(partial);
}
