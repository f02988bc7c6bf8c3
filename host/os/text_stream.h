/* Text that is built with fprintf. glibc's open_memstream drops characters, and sets no error, when
 * memory runs out. */
#ifndef CLT_OS_TEXT_STREAM_H
#define CLT_OS_TEXT_STREAM_H

#include <stdio.h>

typedef struct {
    char *text;
    size_t length;
} clt_text_buffer;

/* NULL if memory runs out. */
FILE *clt_open_text(clt_text_buffer *buffer);

/* All that was written, which the caller frees, or NULL if any of it was lost. */
char *clt_close_text(FILE *stream, clt_text_buffer *buffer);

#endif
