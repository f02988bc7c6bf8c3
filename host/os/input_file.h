/* Reading a regular file that another process may be rewriting. It is never mapped, because a
 * mapping raises SIGBUS once the file shrinks. */
#ifndef CLT_OS_INPUT_FILE_H
#define CLT_OS_INPUT_FILE_H

#include <cltensor/status.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

/* What changes when a file is written or replaced. */
typedef struct {
    ino_t inode;
    uint64_t bytes;
    struct timespec modified;
} clt_file_version;

typedef struct {
    FILE *stream;
    clt_file_version version; /* when it was opened */
    _Atomic int read_error;   /* an errno */
} clt_input_file;

clt_file_version clt_version_of(const struct stat *facts);
clt_status clt_check_unchanged(FILE *stream, clt_file_version version);

/* fdopen, except that a failure closes the descriptor, which may be the -1 of an earlier one. */
FILE *clt_stream_of(int descriptor, const char *mode);

/* The messages leave naming the file to the caller. A failure leaves it closed. */
clt_status clt_input_open(clt_input_file *file, const char *path);
/* The same, for a stream, which it takes over. */
clt_status clt_input_adopt(clt_input_file *file, FILE *stream);

/* Threads may read at once. A failure sets no message; clt_input_close reports it. */
bool clt_input_read(clt_input_file *file, void *data, size_t bytes, uint64_t offset);

/* Returns `status`, unless the file changed or a read failed, which is then the real cause. A
 * zeroed or closed file is accepted. */
clt_status clt_input_close(clt_input_file *file, clt_status status);

#endif
