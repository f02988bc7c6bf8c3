/* Where kernels write: to a destination itself, or to a temporary that is then copied to it. A
 * temporary is for a destination that overlaps an input, or that has a layout or a dtype which the
 * kernel cannot write. */
#ifndef CLT_PROGRAM_WRITES_H
#define CLT_PROGRAM_WRITES_H

#include "core/tensor.h"

/* Start with a count of 0. */
typedef struct {
    int count;
    const clt_view *views[CLT_MAX_OUTS]; /* for the kernels to write */
    const clt_view *destinations[CLT_MAX_OUTS];
    clt_tensor *temporaries[CLT_MAX_OUTS];
} clt_writes;

static inline void clt_write_directly(clt_writes *writes, const clt_view *destination) {
    writes->temporaries[writes->count] = NULL;
    writes->views[writes->count++] = destination;
}

/* The temporary has this dense layout, which is of the destination's shape. */
clt_status clt_write_by_temporary(clt_writes *writes, const clt_view *destination,
                                  const clt_view *layout);

/* Copies the temporaries to their destinations if status is CLT_OK, and releases them. */
clt_status clt_finish_writes(const clt_writes *writes, clt_status status);

#endif
