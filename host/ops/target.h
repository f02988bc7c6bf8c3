/* Where an op's result goes: into the caller's out, or into a new or resized tensor that the
 * caller sees only once the op has succeeded. */
#ifndef CLT_OPS_TARGET_H
#define CLT_OPS_TARGET_H

#include "core/tensor.h"

typedef struct {
    clt_tensor **slot;
    clt_tensor *replacement; /* NULL if *slot is written as it is */
    const clt_view *view;
} clt_target;

/* `result` gives the shape, and the dtype of an allocated result, whose dims follow the order of
 * the inputs' in memory. The caller has checked the dtype of a given out. */
clt_status clt_open_target(clt_target *target, clt_tensor **slot, const char *name,
                           const clt_view *result, const clt_view *const *inputs, int input_count);

/* Publishes the result if status is CLT_OK, and drops it if not. Returns status. */
clt_status clt_close_target(const clt_target *target, clt_status status);

clt_status clt_check_context(const clt_view *view, const char *name, const clt_context *context);

#endif
