#include "os/text_stream.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static ssize_t append(void *cookie, const char *data, size_t bytes) {
    clt_text_buffer *buffer = cookie;
    char *text = realloc(buffer->text, buffer->length + bytes + 1);
    if (!text)
        return 0;
    memcpy(text + buffer->length, data, bytes);
    buffer->text = text;
    buffer->length += bytes;
    text[buffer->length] = '\0';
    return (ssize_t)bytes;
}

FILE *clt_open_text(clt_text_buffer *buffer) {
    *buffer = (clt_text_buffer){0};
    return fopencookie(buffer, "w", (cookie_io_functions_t){.write = append});
}

char *clt_close_text(FILE *stream, clt_text_buffer *buffer) {
    const bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return buffer->text ? buffer->text : strdup("");
    free(buffer->text);
    return NULL;
}
