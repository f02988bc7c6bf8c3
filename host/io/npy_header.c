#include "io/npy_header.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NumPy's code for a dtype, and its one-letter name where that means the same on every platform. */
static const struct {
    const char *code;
    const char *letter;
} descriptions[CLT_DTYPE_COUNT] = {
    [CLT_BOOL] = {"b1", "?"},    [CLT_UINT8] = {"u1", "B"},   [CLT_INT8] = {"i1", "b"},
    [CLT_INT16] = {"i2", "h"},   [CLT_INT32] = {"i4", "i"},   [CLT_INT64] = {"i8", "q"},
    [CLT_UINT16] = {"u2", "H"},  [CLT_UINT32] = {"u4", "I"},  [CLT_UINT64] = {"u8", "Q"},
    [CLT_FLOAT16] = {"f2", "e"}, [CLT_FLOAT32] = {"f4", "f"}, [CLT_FLOAT64] = {"f8", "d"},
};

enum { LONGEST_STRING = 32 };

typedef struct {
    const char *cursor;
    clt_dtype dtype;
    bool big_endian;
    int fortran_order; /* -1 until it is read, like rank */
    int rank;
    int64_t sizes[CLT_MAX_RANK];
} parser;

static clt_status malformed(const char *expected) {
    return clt_fail(CLT_BAD_FILE, "the header is malformed: expected %s", expected);
}

/* Skips space, and then the text if it comes next. */
static bool accept(parser *in, const char *text) {
    in->cursor += strspn(in->cursor, " \t\r\n");
    if (strncmp(in->cursor, text, strlen(text)) != 0)
        return false;
    in->cursor += strlen(text);
    return true;
}

/* Only printable characters pass, so that a message can quote the string. */
static clt_status parse_string(parser *in, char string[LONGEST_STRING]) {
    (void)accept(in, "u");
    if (!accept(in, "'") && !accept(in, "\""))
        return malformed("a quoted string");
    const char quote = in->cursor[-1];
    size_t length = 0;
    while (*in->cursor != quote && *in->cursor >= ' ' && *in->cursor <= '~' &&
           length < LONGEST_STRING - 1)
        string[length++] = *in->cursor++;
    string[length] = '\0';
    if (*in->cursor != quote)
        return malformed("a closing quote");
    in->cursor++;
    return CLT_OK;
}

static const char *unsupported_kind(char letter) {
    switch (letter) {
    case 'c':
        return "complex numbers";
    case 'U':
    case 'S':
        return "strings";
    case 'O':
        return "pickled Python objects";
    case 'M':
    case 'm':
        return "dates or durations";
    case 'V':
        return "raw records";
    default:
        return "a kind of element";
    }
}

static clt_status parse_dtype(parser *in) {
    if (accept(in, "[") || accept(in, "("))
        return clt_fail(CLT_BAD_FILE, "the dtype is structured (records with fields), which is not "
                                      "supported; save each field as its own array");
    char descr[LONGEST_STRING];
    CLT_TRY(parse_string(in, descr));
    in->big_endian = descr[0] == '>';
    const char *code = descr + (descr[0] && strchr("<>|=", descr[0]));
    for (in->dtype = 0; in->dtype < CLT_DTYPE_COUNT; in->dtype++) {
        const char *own = descriptions[in->dtype].code;
        if (own && (strcmp(code, own) == 0 || strcmp(code, descriptions[in->dtype].letter) == 0 ||
                    strcmp(code, clt_dtype_name(in->dtype)) == 0))
            return CLT_OK;
    }
    return clt_fail(CLT_BAD_FILE, "the dtype '%s' holds %s, which is not supported", descr,
                    unsupported_kind(code[0]));
}

static clt_status parse_order(parser *in) {
    in->fortran_order = accept(in, "True");
    return in->fortran_order || accept(in, "False") ? CLT_OK : malformed("True or False");
}

static clt_status parse_shape(parser *in) {
    if (!accept(in, "("))
        return malformed("a tuple for the shape");
    for (in->rank = 0; !accept(in, ")"); in->rank++) {
        if (!isdigit((unsigned char)*in->cursor))
            return malformed("a size that is not negative");
        if (in->rank == CLT_MAX_RANK)
            return clt_fail(CLT_BAD_FILE, "the shape has more than %d dims", CLT_MAX_RANK);
        char *end = NULL;
        errno = 0;
        in->sizes[in->rank] = strtoll(in->cursor, &end, 10);
        if (errno == ERANGE)
            return clt_fail(CLT_BAD_FILE, "the shape is too large: a size overflows");
        in->cursor = end + (*end == 'L'); /* Python 2's suffix */
        if (!accept(in, ",") && *in->cursor != ')')
            return malformed("a comma or a closing bracket in the shape");
    }
    return CLT_OK;
}

static clt_status parse_entry(parser *in) {
    char key[LONGEST_STRING];
    CLT_TRY(parse_string(in, key));
    if (!accept(in, ":"))
        return malformed("a colon");
    if (strcmp(key, "descr") == 0)
        return parse_dtype(in);
    if (strcmp(key, "fortran_order") == 0)
        return parse_order(in);
    if (strcmp(key, "shape") == 0)
        return parse_shape(in);
    return clt_fail(CLT_BAD_FILE, "the header has the unknown key '%s'", key);
}

clt_status clt_parse_npy_header(clt_npy_header *header, const char *text) {
    parser in = {.cursor = text, .dtype = CLT_DTYPE_COUNT, .fortran_order = -1, .rank = -1};
    if (!accept(&in, "{"))
        return malformed("a dict");
    while (!accept(&in, "}")) {
        CLT_TRY(parse_entry(&in));
        if (!accept(&in, ",") && *in.cursor != '}')
            return malformed("a comma or a closing brace");
    }
    if (accept(&in, "") && *in.cursor)
        return malformed("nothing after the dict");
    if (in.dtype == CLT_DTYPE_COUNT || in.fortran_order < 0 || in.rank < 0)
        return malformed("the keys descr, fortran_order and shape");
    if (clt_view_init(&header->layout, in.dtype, in.rank, in.sizes) != CLT_OK)
        return CLT_BAD_FILE;
    int first_dim_innermost[CLT_MAX_RANK];
    for (int dim = 0; dim < CLT_MAX_RANK; dim++)
        first_dim_innermost[dim] = dim;
    if (in.fortran_order)
        clt_view_pack(&header->layout, first_dim_innermost);
    header->big_endian = in.big_endian;
    return CLT_OK;
}

clt_status clt_format_npy_header(clt_npy_preamble *preamble, const clt_view *view) {
    enum { LEAD = CLT_NPY_MAGIC_LENGTH + 4, ALIGNMENT = 64 };
    const char *code = descriptions[view->dtype].code;
    if (!code)
        return clt_fail(CLT_BAD_DTYPE, ".npy has no %s; save it as .safetensors, or cast it",
                        clt_dtype_name(view->dtype));
    char *text = preamble->bytes;
    char *end = text + LEAD;
    end += sprintf(end, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                   clt_item_size(view->dtype) == 1 ? '|' : '<', code);
    for (int dim = 0; dim < view->rank; dim++)
        end += sprintf(end, dim ? ", %" PRId64 : "%" PRId64, view->sizes[dim]);
    end += sprintf(end, "%s), }", view->rank == 1 ? "," : "");
    preamble->length = (size_t)clt_round_up(end + 1 - text, ALIGNMENT);
    memset(end, ' ', preamble->length - (size_t)(end - text));
    text[preamble->length - 1] = '\n';

    const size_t dict_length = preamble->length - LEAD;
    memcpy(text, CLT_NPY_MAGIC "\x01", CLT_NPY_MAGIC_LENGTH + 2); /* version 1.0 */
    text[LEAD - 2] = (char)(dict_length & 0xff);
    text[LEAD - 1] = (char)(dict_length >> 8);
    return CLT_OK;
}
