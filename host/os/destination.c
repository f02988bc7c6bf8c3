#include "os/destination.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in Linux */

static clt_status cannot_write(int error) {
    return clt_fail(CLT_IO_ERROR, "cannot write: %s", strerror(error));
}

static int folder_length(const char *path) {
    return (int)(basename(path) - path);
}

typedef struct {
    char text[PATH_MAX];
} folder_path;

static folder_path folder_of(const char *path) {
    folder_path folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.", folder_length(path), path);
    return folder;
}

/* A link in /proc stands for an open file, and not for the name that the file has or once had. */
static bool is_in_proc(const char *path) {
    struct statfs system;
    return statfs(folder_of(path).text, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* Unlike realpath, this reaches a target that does not exist yet, and stops in /proc. */
static clt_status follow_links(char **path) {
    for (int links = 0; links <= MOST_LINKS; links++) {
        char target[PATH_MAX] = "";
        if (readlink(*path, target, sizeof target - 1) < 0 || is_in_proc(*path))
            return CLT_OK;
        char *next = NULL;
        if (asprintf(&next, "%.*s%s", target[0] == '/' ? 0 : folder_length(*path), *path, target) <
            0)
            return clt_out_of_memory(PATH_MAX);
        free(*path);
        *path = next;
    }
    return cannot_write(ELOOP);
}

static clt_status classify_descriptor(clt_destination *destination) {
    destination->descriptor = atoi(basename(destination->path));
    struct stat own;
    const bool is_ours = fstat(destination->descriptor, &own) == 0 &&
                         own.st_dev == destination->facts.st_dev &&
                         own.st_ino == destination->facts.st_ino;
    destination->kind = is_ours ? CLT_TO_DESCRIPTOR : CLT_TO_STREAM;
    const bool only_reads =
        is_ours && (fcntl(destination->descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
    return only_reads ? cannot_write(EBADF) : CLT_OK;
}

static clt_status classify_old_file(clt_destination *destination) {
    struct statx facts;
    if (access(destination->path, W_OK) != 0 ||
        statx(AT_FDCWD, destination->path, 0, 0, &facts) != 0)
        return cannot_write(errno);
    destination->kind =
        facts.stx_attributes & STATX_ATTR_MOUNT_ROOT ? CLT_TO_MOUNTED_FILE : CLT_TO_OLD_FILE;
    return CLT_OK;
}

clt_status clt_find_destination(clt_destination *destination, const char *path) {
    *destination = (clt_destination){CLT_TO_NEW_FILE, strdup(path)};
    if (!destination->path)
        return clt_out_of_memory(strlen(path));
    const bool exists = stat(path, &destination->facts) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return cannot_write(errno);
    if (exists && !S_ISREG(destination->facts.st_mode)) {
        destination->kind = CLT_TO_STREAM;
        return CLT_OK;
    }
    CLT_TRY(follow_links(&destination->path));
    if (exists)
        return is_in_proc(destination->path) ? classify_descriptor(destination)
                                             : classify_old_file(destination);
    return stat(folder_of(destination->path).text, &destination->facts) == 0 ? CLT_OK
                                                                             : cannot_write(errno);
}

int clt_destination_order(const clt_destination *a, const clt_destination *b) {
    if (a->facts.st_dev != b->facts.st_dev)
        return a->facts.st_dev < b->facts.st_dev ? -1 : 1;
    if (a->facts.st_ino != b->facts.st_ino)
        return a->facts.st_ino < b->facts.st_ino ? -1 : 1;
    return a->kind == CLT_TO_NEW_FILE ? strcmp(basename(a->path), basename(b->path)) : 0;
}
