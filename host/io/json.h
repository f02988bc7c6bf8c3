/* Lists of integers in JSON. */
#ifndef CLT_IO_JSON_H
#define CLT_IO_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

static inline json_t *clt_json_ints(size_t count, const int64_t *numbers) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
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
