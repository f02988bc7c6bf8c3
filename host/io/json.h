/* Reading JSON within limits, and lists of integers. */
#ifndef CLT_IO_JSON_H
#define CLT_IO_JSON_H

#include "os/input_file.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* These two refuse text with more values than there is sure to be memory for. `what` names the
 * text in messages. A NUL in a string becomes U+FFFD. Release *value even after a failure. */
clt_status clt_read_json(json_t **value, clt_input_file *file, uint64_t offset, size_t bytes,
                         const char *what);
clt_status clt_read_json_file(json_t **value, const char *path);

/* Returns a JSON list of the numbers, or NULL if memory runs out. */
static inline json_t *clt_json_ints(size_t count, const int64_t *numbers) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(list, json_integer(numbers[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

/* Returns false unless it is a list of at most `most` integers. */
static inline bool clt_read_json_ints(int64_t *numbers, size_t most, const json_t *list) {
    bool valid = json_is_array(list) && json_array_size(list) <= most;
    for (size_t i = 0; valid && i < json_array_size(list); i++) {
        valid = json_is_integer(json_array_get(list, i));
        numbers[i] = json_integer_value(json_array_get(list, i));
    }
    return valid;
}

#endif
