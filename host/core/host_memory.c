#include "core/host_memory.h"

#include "core/error.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { ALIGNMENT = 128, HUGE_PAGE = 2 << 20 };

clt_status clt_allocate_host(void **memory, size_t bytes) {
    const bool huge = bytes >= HUGE_PAGE;
    if (posix_memalign(memory, huge ? HUGE_PAGE : ALIGNMENT, bytes) != 0)
        return clt_out_of_memory(bytes);
    if (huge)
        (void)madvise(*memory, bytes, MADV_HUGEPAGE);
    return CLT_OK;
}
