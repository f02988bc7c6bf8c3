/* Compiled programs on disk. The cache is disposable, so nothing here fails: it only misses. */
#ifndef CLT_BACKENDS_OPENCL_COMPILE_DISK_CACHE_H
#define CLT_BACKENDS_OPENCL_COMPILE_DISK_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The folder to use, given the context's option, or NULL for none. The caller frees it. */
char *clt_cache_dir(const char *option);

/* The file for a program that all these texts describe, or NULL. The caller frees it. */
char *clt_cache_path(const char *dir, const char *const *texts, size_t count);

typedef struct {
    unsigned char *binary;
    size_t binary_bytes;
    uint64_t identity; /* a hash of the binary */
    uint64_t *marks;
    size_t mark_count;
} clt_cache_entry;

/* Returns false, and leaves the entry empty, if it is absent or damaged. */
bool clt_cache_load(clt_cache_entry *entry, const char *path);
void clt_free_cache_entry(clt_cache_entry *entry);

/* Writes an entry that has a binary and no marks, and sets its identity. Returns whether it could.
 */
bool clt_cache_store(clt_cache_entry *entry, const char *path);

/* Appends a mark to the entry, if it can. Another process may have replaced the binary meanwhile,
 * so a mark should be derived from the identity of the one that it is about. */
bool clt_cache_add_mark(const char *path, uint64_t mark);

#endif
