/* Writing a file so that its path holds the old contents or the new, and never a part. */
#ifndef CLT_OS_NEW_FILE_H
#define CLT_OS_NEW_FILE_H

#include "os/destination.h"

#include <stdbool.h>
#include <stdio.h>

/* A temporary's name is this and 16 hex digits. */
#define CLT_TEMPORARY_PREFIX ".cltensor-"

typedef struct {
    clt_destination destination;
    FILE *stream;    /* for a mounted file, a scratch file until it is published */
    char *temporary; /* the name of the file that is to be renamed, if there is one */
} clt_new_file;

/* Call these in order, and clt_new_file_discard last whatever happened. The messages leave naming
 * the file to the caller. */
clt_status clt_new_file_open(clt_new_file *file, const char *path);
/* The same, for a file that only this user may read. It replaces a link rather than follow it. */
clt_status clt_new_file_open_private(clt_new_file *file, const char *path);
clt_status clt_new_file_write(clt_new_file *file, const void *data, size_t bytes);
clt_status clt_new_file_close(clt_new_file *file);
clt_status clt_new_file_publish(clt_new_file *file);
void clt_new_file_discard(clt_new_file *file);

/* A file in $TMPDIR with no name, to write and then read. NULL, with errno set, on failure. */
FILE *clt_open_scratch_file(void);

/* Makes the folders above path. A failure shows when the file is made. */
void clt_make_folders_for(const char *path, unsigned mode);

#endif
