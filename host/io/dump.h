/* A dump is a list of where tensors lie in files. Nothing is held open between calls. */
#ifndef CLT_IO_DUMP_H
#define CLT_IO_DUMP_H

#include "compare/elements.h"
#include "core/new_file.h"

#include <cltensor/files.h>

typedef enum { CLT_STORED_NPY, CLT_STORED_IN_ZIP, CLT_DEFLATED_IN_ZIP, CLT_STORED_RAW } clt_storing;

typedef struct {
    char *name;
    char *path;
    clt_storing storing;
    uint64_t offset;
    uint64_t bytes;          /* in the file; unused for CLT_STORED_NPY */
    uint64_t inflated_bytes; /* these two are a zip's */
    uint32_t crc;
    clt_view layout;      /* for CLT_STORED_RAW */
    char unsupported[16]; /* the name of a dtype that we lack, or "" */
} clt_dump_entry;

struct clt_dump {
    size_t count;
    size_t capacity;
    clt_dump_entry *entries;
};

/* Appends an entry named prefix + name, where name has this length. */
clt_status clt_dump_add(clt_dump *dump, clt_dump_entry entry, const char *path, const char *prefix,
                        const char *name, size_t name_length);

/* Refuses more tensors than one file may have. */
clt_status clt_check_tensor_count(uint64_t count);

/* These two append a file's tensors. */
clt_status clt_list_npz(clt_dump *dump, const char *path, const char *prefix);
clt_status clt_list_safetensors(clt_dump *dump, const char *path, const char *prefix);

bool clt_ends_with(const char *text, const char *ending);

/* The colon of FILE.npz:NAME or FILE.safetensors:NAME, or NULL. */
const char *clt_find_member(const char *path);

typedef struct {
    const char *data;
    size_t bytes;
} clt_mapping;

clt_status clt_map_file(clt_mapping *mapping, int descriptor);
clt_status clt_map_path(clt_mapping *mapping, const char *path);
void clt_unmap(clt_mapping *mapping);

/* Checks a zip member against its CRC, and inflates it if need be. *member is in `file` on entry,
 * and in whichever mapping then holds it on return. */
clt_status clt_unzip(clt_mapping *member, clt_mapping *file, const clt_dump_entry *entry,
                     clt_threads *threads);

/* The elements are valid until the mapping is unmapped, which it must be even after a failure. */
clt_status clt_map_entry(clt_elements *elements, clt_mapping *mapping, const clt_dump_entry *entry,
                         clt_threads *threads);

clt_status clt_load_npy(clt_tensor **result, clt_context *context, const char *path);

/* The tensors are named 0, 1 and so on. */
clt_status clt_write_safetensors_header(clt_new_file *file, size_t count,
                                        const clt_tensor *const *tensors);

#endif
