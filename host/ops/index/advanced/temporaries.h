/* The tensors that an op makes on the way to its result, which are released together. */
#ifndef CLT_OPS_INDEX_ADVANCED_TEMPORARIES_H
#define CLT_OPS_INDEX_ADVANCED_TEMPORARIES_H

#include "program/run.h"

/* Start with a count of 0. An op makes up to three for each dim, and a few besides. */
typedef struct {
    int count;
    clt_tensor *tensors[3 * CLT_MAX_RANK + 16];
} clt_temporaries;

/* An empty place for one more. */
static inline clt_tensor **clt_next_temporary(clt_temporaries *temporaries) {
    temporaries->tensors[temporaries->count] = NULL;
    return &temporaries->tensors[temporaries->count++];
}

/* Makes *view a new row-major tensor of its shape, in this dtype. */
static inline clt_status clt_add_temporary(clt_view *view, clt_temporaries *temporaries,
                                           clt_dtype dtype, clt_context *context) {
    clt_view layout;
    clt_tensor **tensor = clt_next_temporary(temporaries);
    CLT_TRY(clt_view_init(&layout, dtype, view->rank, view->sizes));
    CLT_TRY(clt_tensor_allocate(tensor, context, &layout));
    *view = (*tensor)->view;
    return CLT_OK;
}

/* Returns status. */
static inline clt_status clt_release_temporaries(clt_temporaries *temporaries, clt_status status) {
    while (temporaries->count > 0)
        clt_release(temporaries->tensors[--temporaries->count]);
    return status;
}

#endif
