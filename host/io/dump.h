/* A dump is a list of where tensors lie in files. Nothing is held open between calls. */
#ifndef CLT_IO_DUMP_H
#define CLT_IO_DUMP_H

#include "compare/elements.h"
#include "os/new_file.h"

#include <cltensor/files.h>

typedef enum {
    CLT_HOLDS_NPY,      /* a header, and then the elements */
    CLT_HOLDS_ELEMENTS, /* bare elements, in the entry's layout */
    CLT_HOLDS_BYTES     /* anything else, listed so that a comparison misses nothing */
} clt_content;

typedef enum { CLT_NOT_IN_ZIP, CLT_STORED_IN_ZIP, CLT_DEFLATED_IN_ZIP } clt_packing;

typedef struct {
    char *name;
    char *path;
    clt_file_version version; /* of the file, when it was listed */
    clt_content content;
    clt_packing packing;
    uint64_t offset;
    uint64_t bytes;          /* in the file */
    uint64_t inflated_bytes; /* this and the CRC apply to a member of a zip archive */
    uint32_t crc;
    clt_view layout;      /* for CLT_HOLDS_ELEMENTS */
    char unsupported[40]; /* what keeps us from reading it, or "" */
} clt_dump_entry;

struct clt_dump {
    size_t count;
    size_t capacity;
    clt_dump_entry *entries;
};

/* Appends an entry named prefix + name, where name has this length. An entry of CLT_HOLDS_BYTES
 * also gets " (bytes)" after its name. */
clt_status clt_dump_add(clt_dump *dump, clt_dump_entry entry, const char *path, const char *prefix,
                        const char *name, size_t name_length);

/* Refuses more tensors than one file may have. */
clt_status clt_check_tensor_count(uint64_t count);

/* These two append the tensors of the open file at `path`. */
clt_status clt_list_npz(clt_dump *dump, clt_input_file *file, const char *path, const char *prefix);
clt_status clt_list_safetensors(clt_dump *dump, clt_input_file *file, const char *path,
                                const char *prefix);

bool clt_ends_with(const char *text, const char *ending);

/* Returns the colon of FILE.npz:NAME or FILE.safetensors:NAME, or NULL. */
const char *clt_find_member(const char *path);

/* Checks a zip member against its CRC. A deflated one is first inflated to a scratch file, which
 * takes the place of `file`. */
clt_status clt_unzip(clt_input_file *file, const clt_dump_entry *entry, clt_threads *threads);

clt_status clt_load_npy(clt_tensor **result, clt_context *context, const char *path);

/* Makes a new tensor from the elements at the stream's position. */
clt_status clt_read_tensor(clt_tensor **result, clt_context *context, FILE *stream,
                           const clt_view *layout, bool big_endian);

/* The tensors are named 0, 1 and so on. */
clt_status clt_write_safetensors(clt_new_file *file, size_t count,
                                 const clt_tensor *const *tensors);

/* Writes the tensor's elements in row-major order. */
clt_status clt_write_elements(clt_new_file *file, const clt_tensor *tensor);

#endif
