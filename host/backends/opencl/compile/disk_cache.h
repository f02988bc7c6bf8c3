/* Compiled programs on disk. The cache is disposable, so nothing here fails: it only misses. */
#ifndef CLT_BACKENDS_OPENCL_COMPILE_DISK_CACHE_H
#define CLT_BACKENDS_OPENCL_COMPILE_DISK_CACHE_H

#include <stdbool.h>
#include <stddef.h>

/* The folder to use, given the context's option, or NULL for none. The caller frees it. */
char *clt_cache_dir(const char *option, bool driver_has_cache);

/* The file for a program that all these texts describe, or NULL. The caller frees it. */
char *clt_cache_path(const char *dir, const char *const *texts, size_t count);

/* The binary, or NULL if it is absent or damaged. The caller frees it. */
unsigned char *clt_cache_load(const char *path, size_t *size);

void clt_cache_store(const char *path, const unsigned char *binary, size_t size);

#endif
