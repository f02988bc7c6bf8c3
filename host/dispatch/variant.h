/* A variant is what a driver compiles: the source of a form, and all that specialises it. */
#ifndef CLT_DISPATCH_VARIANT_H
#define CLT_DISPATCH_VARIANT_H

#include "core/dtype.h"
#include <stdio.h>

typedef struct {
    const char *path; /* in the repository, such as "kernels/reduce/sum_cpu_of.h" */
    /* The name of the function that the file declares with CLT_FORM, less its prefix and its tag.
     * NULL if the file has a whole OpenCL kernel of its own. */
    const char *function;
    /* Writes the macros that the file needs for a variant's key. NULL if it needs none. */
    void (*define_macros)(FILE *out, const void *key);
} clt_form_source;

#define CLT_MOST_KEY_BYTES 832

/* It has no padding, so that it can be hashed and compared as bytes. */
typedef struct {
    const clt_form_source *source;
    uint8_t dtype;
    uint8_t operand_count;
    uint16_t least_group_size; /* below which the form would not work */
    uint16_t most_group_size;  /* if it wants no larger; 0 for the device's own limit */
    uint16_t local_words;      /* of 8 bytes, for a CLT_GROUP_FORM; 0 for any other */
    uint16_t key_bytes;
    uint8_t key[CLT_MOST_KEY_BYTES]; /* anything more that the form is specialised for */
} clt_variant;

static inline void clt_init_variant(clt_variant *variant, const clt_form_source *source,
                                    clt_dtype dtype, int operand_count) {
    variant->source = source;
    variant->dtype = dtype;
    variant->operand_count = operand_count;
    variant->least_group_size = 1;
    variant->most_group_size = 0;
    variant->local_words = 0;
    variant->key_bytes = 0;
}

/* The bytes that tell variants apart. The rest of the key may hold anything. */
static inline size_t clt_variant_bytes(const clt_variant *variant) {
    return offsetof(clt_variant, key) + variant->key_bytes;
}

/* These write a macro's definition, in place of any earlier one. The next directive ends its line.
 */
void clt_begin_macro(FILE *out, const char *name, const char *parameters);
void clt_define_text(FILE *out, const char *name, const char *text);
void clt_define_number(FILE *out, const char *name, size_t number);

/* What the kernels call a dtype, such as "f32". */
const char *clt_dtype_tag(clt_dtype dtype);

/* The OpenCL type that holds a packet of this many elements (kernels/base/packets_gpu.h). */
const char *clt_packet_type(clt_dtype dtype, int lanes);

#endif
