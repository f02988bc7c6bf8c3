/* Keeps names and messages that came from files as text, wherever they are shown. */
#include "cli.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Control characters, and those that reorder or break the text around them. */
static bool is_hazard(wchar_t letter) {
    return letter < 0x20 || (letter >= 0x7f && letter < 0xa0) ||
           (letter >= 0x2028 && letter <= 0x202e) || (letter >= 0x2066 && letter <= 0x2069) ||
           (letter & 0xfffe) == 0xfffe || letter > 0x10ffff;
}

static void put_text(FILE *out, const char *text, bool markup, bool keep_lines) {
    static locale_t utf8;
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    const locale_t before = uselocale(utf8);
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t letter = 0;
        const size_t length = mbrtowc(&letter, text, (size_t)(end - text), &(mbstate_t){0});
        const bool shown = length <= 4 && (!is_hazard(letter) || (keep_lines && letter == '\n'));
        if (!shown)
            fprintf(out, "\\x%02x", (unsigned char)*text);
        else if (markup && length == 1 && strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += shown ? length : 1;
    }
    uselocale(before);
}

void put_name(FILE *out, const char *name) {
    put_text(out, name, false, false);
}

void put_lines(FILE *out, const char *lines) {
    put_text(out, lines, false, true);
}

void put_markup(FILE *out, const char *text) {
    put_text(out, text, true, true);
}

json_t *text_json(const char *text) {
    json_t *string = json_string(text);
    char *escaped = NULL;
    size_t length = 0;
    FILE *out = string ? NULL : open_memstream(&escaped, &length);
    if (out) {
        put_lines(out, text);
        string = fclose(out) == 0 ? json_string(escaped) : NULL;
    }
    free(escaped);
    return string;
}
