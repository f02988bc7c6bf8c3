/* Escapes names and messages that came from files, so that a terminal or a browser shows them as
 * plain text. */
#include "cli.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* These are the control characters, the line separators, the bidirectional overrides, and the code
 * points that are not characters. */
static bool needs_escape(wchar_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || (character & 0xfffe) == 0xfffe ||
           character > 0x10ffff;
}

static void put_text(FILE *out, const char *text, bool markup, bool keep_lines) {
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    const locale_t previous_locale = uselocale(utf8);
    const char *end = text + strlen(text);
    while (text < end) {
        wchar_t character = 0;
        const size_t length = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        const bool is_utf8 = length <= 4; /* mbrtowc reports an error as a huge length. */
        const bool is_printable =
            is_utf8 && (!needs_escape(character) || (keep_lines && character == '\n'));
        if (!is_printable)
            fprintf(out, "\\x%02x", (unsigned char)*text);
        else if (markup && length == 1 && strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += is_printable ? length : 1;
    }
    uselocale(previous_locale);
}

void write_escaped_name(FILE *out, const char *name) {
    put_text(out, name, false, false);
}

void write_escaped_lines(FILE *out, const char *lines) {
    put_text(out, lines, false, true);
}

void write_escaped_markup(FILE *out, const char *text) {
    put_text(out, text, true, true);
}

json_t *text_json(const char *text) {
    json_t *string = json_string(text);
    char *escaped = NULL;
    size_t length = 0;
    FILE *out = string ? NULL : open_memstream(&escaped, &length);
    if (out) {
        write_escaped_lines(out, text);
        string = fclose(out) == 0 ? json_string(escaped) : NULL;
    }
    free(escaped);
    return string;
}
