#include "dispatch/variant.h"

void clt_begin_macro(FILE *out, const char *name, const char *parameters) {
    fprintf(out, "\n#undef %s\n#define %s%s", name, name, parameters);
}

void clt_define_text(FILE *out, const char *name, const char *text) {
    clt_begin_macro(out, name, " ");
    fputs(text, out);
}

void clt_define_number(FILE *out, const char *name, size_t number) {
    clt_begin_macro(out, name, " ");
    fprintf(out, "%zu", number);
}

/* Vectors of uint are the ones that every compiler moves with one instruction. */
const char *clt_packet_type(clt_dtype dtype, int lanes) {
    static const char *const by_log_size[] = {"uchar", "ushort", "uint", "uint2", "uint4"};
    return by_log_size[__builtin_ctz((unsigned)(clt_item_size(dtype) * (lanes ? lanes : 1)))];
}

const char *clt_dtype_tag(clt_dtype dtype) {
#define TAG_NAME(tag, kind, wide) #tag,
    static const char *const tags[] = {CLT_DTYPES(TAG_NAME)};
    return tags[dtype];
}
