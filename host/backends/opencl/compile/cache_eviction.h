/* Bounds the size of the disk cache. */
#ifndef CLT_BACKENDS_OPENCL_COMPILE_CACHE_EVICTION_H
#define CLT_BACKENDS_OPENCL_COMPILE_CACHE_EVICTION_H

#include <stddef.h>

/* Removes what killed writers left beside path, and then the entries used longest ago until a new
 * one of this size fits. It touches no file that the cache could not have made. */
void clt_cache_make_room(const char *path, size_t bytes);

#endif
