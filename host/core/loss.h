/* A device's kernel can fail after its op has returned. The storage that it should have written is
 * then lost: nothing may read or use it until it is released. */
#ifndef CLT_CORE_LOSS_H
#define CLT_CORE_LOSS_H

#include "core/context.h"

/* A device's storage is tracked from when it is handed out until its last view is released. */
void clt_track_storage(clt_storage *storage);
void clt_untrack_storage(clt_storage *storage);

/* Loses whatever storage now has this memory. */
void clt_lose_memory(clt_context *context, const void *memory);
bool clt_memory_is_lost(clt_context *context, const void *memory);

#endif
