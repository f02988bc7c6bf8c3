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

/* `result` gives the shape, and the dtype and the dense strides if there is no out. The caller has
 * checked the dtype of a given out. */
clt_status clt_open_target(clt_target *target, clt_tensor **slot, const char *name,
                           const clt_view *result, clt_context *context);

/* Publishes the results if status is CLT_OK, and drops them if not. Returns status. */
clt_status clt_close_targets(const clt_target *targets, int count, clt_status status);

clt_status clt_check_context(const clt_view *view, const char *name, const clt_context *context);

#endif
