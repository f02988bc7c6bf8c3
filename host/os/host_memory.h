/* Host memory for tensors. */
#ifndef CLT_OS_HOST_MEMORY_H
#define CLT_OS_HOST_MEMORY_H

#include <cltensor/status.h>

#include <stddef.h>

/* Aligned for any vector or sub-buffer, and on huge pages when large. Release it with free(). */
clt_status clt_allocate_host(void **memory, size_t bytes);

/* Reverses the bytes of each element. */
void clt_swap_bytes(void *data, size_t bytes, int item_size);

#endif
