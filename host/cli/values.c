/* Reads numbers and lists from words. */
#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool read_integer(int64_t *integer, const char *text) {
    char *end = NULL;
    errno = 0;
    *integer = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0;
}

bool read_scalar(clt_scalar *scalar, const char *text) {
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        *scalar = clt_bool(strcasecmp(text, "true") == 0);
        return true;
    }
    const char *digits = text + (*text == '-' || *text == '+');
    char *end = NULL;
    errno = 0;
    const bool is_integer = digits[strspn(digits, "0123456789")] == '\0';
    if (!is_integer) {
        *scalar = clt_float(strtod(text, &end));
        const bool is_hexadecimal = strpbrk(text, "xX") != NULL;
        return end != text && !*end && !is_hexadecimal;
    }
    *scalar = *text == '-' ? clt_int(strtoll(text, &end, 10)) : clt_uint(strtoull(text, &end, 10));
    return end != text && errno == 0;
}

/* Returns the end of the item, which is `start` if there is none. */
static const char *read_list_item(int64_t *number, const char *start, bool takes_none) {
    const char *word = start + strspn(start, " ");
    if (takes_none && strncasecmp(word, "none", strlen("none")) == 0) {
        *number = CLT_KEEP_SIZE;
        return word + strlen("none");
    }
    char *end = NULL;
    *number = strtoll(start, &end, 10);
    return end;
}

/* Returns the bracket that must end the list, or "" if the list starts with none. */
static const char *closing_bracket(const char *text) {
    if (*text == '[')
        return "]";
    return *text == '(' ? ")" : "";
}

bool read_list(int64_t **numbers, size_t *count, const char *text, char separator,
               bool takes_none) {
    const char *closing = closing_bracket(text);
    const char *cursor = text + strlen(closing);
    int64_t *list = calloc(strlen(text) / 2 + 1, sizeof *list);
    if (!list)
        return false;
    size_t length = 0;
    errno = 0;
    while (true) {
        int64_t number = 0;
        const char *end = read_list_item(&number, cursor, takes_none);
        if (end == cursor)
            break;
        list[length++] = number;
        cursor = end + strspn(end, " ");
        if (*cursor != separator)
            break;
        cursor++;
    }
    if (errno != 0 || strcmp(cursor + strspn(cursor, " "), closing) != 0) {
        free(list);
        return false;
    }
    *numbers = list;
    *count = length;
    return true;
}

bool read_floats(double **numbers, size_t *count, const char *text) {
    const char *closing = closing_bracket(text);
    const char *cursor = text + strlen(closing);
    double *list = calloc(strlen(text) / 2 + 1, sizeof *list);
    size_t length = 0;
    for (bool has_more = list != NULL; has_more; cursor += has_more) {
        char *end = NULL;
        list[length] = strtod(cursor, &end);
        if (end == cursor)
            break;
        length++;
        cursor = end + strspn(end, " ");
        has_more = *cursor == ',';
    }
    if (length == 0 || strcmp(cursor + strspn(cursor, " "), closing) != 0) {
        free(list);
        return false;
    }
    *numbers = list;
    *count = length;
    return true;
}
