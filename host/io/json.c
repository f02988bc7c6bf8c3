#include "io/json.h"

#include "io/dump.h"

#include <errno.h>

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

clt_status clt_parse_json(json_t **value, const char *text, size_t bytes, const char *what) {
    if (has_too_many_values(text, bytes))
        return clt_fail(CLT_BAD_FILE, "%s has more JSON values than the limit of %d", what,
                        MOST_VALUES);
    json_error_t error;
    errno = 0;
    *value = json_loadb(text, bytes, JSON_REJECT_DUPLICATES, &error);
    if (*value)
        return CLT_OK;
    return errno == ENOMEM ? clt_fail(CLT_OUT_OF_MEMORY, "cannot allocate memory to read %s", what)
                           : clt_fail(CLT_BAD_FILE, "%s is not valid JSON: %s", what, error.text);
}

clt_status clt_read_json_file(json_t **value, const char *path) {
    clt_mapping file = {0};
    CLT_TRY(clt_map_path(&file, path));
    const clt_status status =
        file.bytes > LARGEST_FILE
            ? clt_fail(CLT_BAD_FILE, "it has %zu bytes, above the limit of %d", file.bytes,
                       LARGEST_FILE)
            : clt_parse_json(value, file.data, file.bytes, "it");
    clt_unmap(&file);
    return status;
}
