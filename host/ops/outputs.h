/* The outputs of a task: values, indices or both, dense and apart from every input. An out that is
 * not so is filled from a temporary. */
#ifndef CLT_OPS_OUTPUTS_H
#define CLT_OPS_OUTPUTS_H

#include "ops/target.h"

typedef struct {
    const clt_view *values;
    const clt_view *indices;
    clt_target targets[2];
    clt_tensor *temporaries[2];
} clt_outputs;

/* `layout` is dense, and has the values' dtype. An out must be of its result's dtype. A slot that
 * is NULL gets no output. Close them whether or not this succeeds. */
clt_status clt_open_outputs(clt_outputs *outputs, clt_tensor **values, clt_tensor **indices,
                            const clt_view *layout, const clt_view *const *inputs, int input_count);

/* Publishes the results if status is CLT_OK, and drops them if not. */
clt_status clt_close_outputs(const clt_outputs *outputs, clt_status status);

/* Makes *view dense, in this dtype and order of dims (as clt_view_pack takes it). If that takes a
 * copy, the copy replaces *owner. */
clt_status clt_make_dense(clt_view *view, clt_tensor **owner, clt_dtype dtype, const int *order);

#endif
