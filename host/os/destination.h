/* What writing to a path would reach, once links are followed. */
#ifndef CLT_OS_DESTINATION_H
#define CLT_OS_DESTINATION_H

#include <cltensor/status.h>

#include <sys/stat.h>

typedef enum {
    CLT_TO_NEW_FILE,
    CLT_TO_OLD_FILE,
    CLT_TO_MOUNTED_FILE, /* as in a container; no rename can replace it */
    CLT_TO_DESCRIPTOR,   /* a file that this process has open, named as /dev/stdout or the like */
    CLT_TO_STREAM        /* a pipe, a device, or another process's descriptor */
} clt_destination_kind;

typedef struct {
    clt_destination_kind kind;
    char *path;        /* the caller frees it, even after a failure */
    struct stat facts; /* of the file, or of a new file's folder */
    int descriptor;
} clt_destination;

/* It refuses a file that may not be written. The messages leave naming it to the caller. */
clt_status clt_find_destination(clt_destination *destination, const char *path);

/* Like strcmp, and 0 for two ways to one file. */
int clt_destination_order(const clt_destination *a, const clt_destination *b);

#endif
