/* How a CPU asks for memory before it needs it. */
#ifndef CLT_BASE_PREFETCH_H
#define CLT_BASE_PREFETCH_H

#include "kernels/base/dialect.h"

#define CLT_CACHE_LINE 64
#define CLT_PREFETCH_BYTES 2048 /* how far ahead of a loop memory must be asked for */

#if CLT_FOR_CPU
/* Any address will do, even one outside every buffer. */
CLT_INLINE void clt_prefetch(size_t address, clt_i64 bytes) {
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; i < bytes; i += CLT_CACHE_LINE)
        __builtin_prefetch((const void *)(address + i)); /* NOLINT(performance-no-int-to-ptr) */
}
#endif

#endif
