#include "io/json.h"

#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A value costs Jansson up to 250 bytes, for as few as 3 of text. */
enum { MOST_VALUES = 1 << 20, LARGEST_FILE = 16 << 20 };

/* Every value but the first follows a comma or an opening bracket. */
static bool has_too_many_values(const char *text, size_t bytes) {
    size_t values = 1;
    bool in_string = false;
    for (size_t i = 0; i < bytes && values <= MOST_VALUES; i++) {
        if (text[i] == '"')
            in_string = !in_string;
        else if (in_string)
            i += text[i] == '\\';
        else
            values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    }
    return values > MOST_VALUES;
}

/* Jansson refuses a NUL in a key, and a C string could not hold it. */
static void replace_escaped_nuls(char *text, size_t bytes) {
    enum { ESCAPE_LENGTH = 6 };
    for (size_t i = 0; i + ESCAPE_LENGTH <= bytes; i += text[i] == '\\' ? 2 : 1) {
        if (text[i] == '\\' && memcmp(text + i, "\\u0000", ESCAPE_LENGTH) == 0)
            memcpy(text + i, "\\ufffd", ESCAPE_LENGTH);
    }
}

static clt_status parse(json_t **value, char *text, size_t bytes, const char *what) {
    if (has_too_many_values(text, bytes))
        return clt_fail(CLT_BAD_FILE, "%s has more JSON values than the limit of %d", what,
                        MOST_VALUES);
    replace_escaped_nuls(text, bytes);
    json_error_t error;
    errno = 0;
    *value = json_loadb(text, bytes, JSON_REJECT_DUPLICATES, &error);
    if (*value)
        return CLT_OK;
    return errno == ENOMEM ? clt_fail(CLT_OUT_OF_MEMORY, "cannot allocate memory to read %s", what)
                           : clt_fail(CLT_BAD_FILE, "%s is not valid JSON: %s", what, error.text);
}

clt_status clt_read_json(json_t **value, clt_input_file *file, uint64_t offset, size_t bytes,
                         const char *what) {
    char *text = malloc(bytes + 1);
    if (!text)
        return clt_out_of_memory(bytes);
    const clt_status status =
        clt_input_read(file, text, bytes, offset) ? parse(value, text, bytes, what) : CLT_IO_ERROR;
    free(text);
    return status;
}

clt_status clt_read_json_file(json_t **value, const char *path) {
    clt_input_file file;
    CLT_TRY(clt_input_open(&file, path));
    const uint64_t bytes = file.version.bytes;
    const clt_status status =
        bytes > LARGEST_FILE
            ? clt_fail(CLT_BAD_FILE, "it has %" PRIu64 " bytes, above the limit of %d", bytes,
                       LARGEST_FILE)
            : clt_read_json(value, &file, 0, bytes, "it");
    return clt_input_close(&file, status);
}
