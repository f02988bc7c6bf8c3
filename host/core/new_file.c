#include "core/new_file.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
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
    const char *slash = strrchr(file->path, '/');
    const int folder_length = slash ? (int)(slash - file->path) + 1 : 0;
    char *name = NULL;
    if (asprintf(&name, "%.*s" CLT_TEMPORARY_PREFIX "%016" PRIx64, folder_length, file->path,
                 unique) < 0)
        return clt_out_of_memory(strlen(file->path));
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) {
        const clt_status status = cannot_write();
        free(name);
        return status;
    }
    file->temporary = name;
    file->stream = fdopen(descriptor, "wb");
    if (file->stream)
        return CLT_OK;
    close(descriptor);
    return clt_out_of_memory(sizeof(FILE));
}

clt_status clt_new_file_open(clt_new_file *file, const char *path) {
    *file = (clt_new_file){0};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return cannot_write();
    if (exists && !S_ISREG(old.st_mode)) {
        file->stream = fopen(path, "wbe");
        return file->stream ? CLT_OK : cannot_write();
    }
    file->path = exists ? realpath(path, NULL) : strdup(path);
    if (!file->path || (exists && access(path, W_OK) != 0))
        return cannot_write();
    CLT_TRY(open_temporary(file, 0666));
    file->replaces = exists;
    if (exists)
        (void)fchmod(fileno(file->stream), old.st_mode & 0777);
    return CLT_OK;
}

clt_status clt_new_file_open_private(clt_new_file *file, const char *path) {
    *file = (clt_new_file){.path = strdup(path)};
    return file->path ? open_temporary(file, 0600) : clt_out_of_memory(strlen(path));
}

clt_status clt_new_file_write(clt_new_file *file, const void *data, size_t bytes) {
    return bytes == 0 || fwrite(data, 1, bytes, file->stream) == bytes ? CLT_OK : cannot_write();
}

clt_status clt_new_file_close(clt_new_file *file) {
    FILE *stream = file->stream;
    /* A power cut must not leave an empty file where the old one was. */
    if (file->replaces && (fflush(stream) != 0 || fdatasync(fileno(stream)) != 0))
        return cannot_write();
    file->stream = NULL;
    return fclose(stream) == 0 ? CLT_OK : cannot_write();
}

clt_status clt_new_file_publish(clt_new_file *file) {
    if (file->temporary && rename(file->temporary, file->path) != 0)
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
    free(file->path);
    *file = (clt_new_file){0};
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
