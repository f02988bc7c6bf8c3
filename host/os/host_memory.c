#include "os/host_memory.h"

#include "base/error.h"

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

void clt_swap_bytes(void *data, size_t bytes, int item_size) {
    for (size_t i = 0; item_size == 2 && i < bytes / 2; i++)
        ((uint16_t *)data)[i] = __builtin_bswap16(((uint16_t *)data)[i]);
    for (size_t i = 0; item_size == 4 && i < bytes / 4; i++)
        ((uint32_t *)data)[i] = __builtin_bswap32(((uint32_t *)data)[i]);
    for (size_t i = 0; item_size == 8 && i < bytes / 8; i++)
        ((uint64_t *)data)[i] = __builtin_bswap64(((uint64_t *)data)[i]);
}
