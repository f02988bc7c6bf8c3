/* Check mode, as the ops see it. */
#ifndef CLT_CHECK_CHECKER_H
#define CLT_CHECK_CHECKER_H

#include "core/tensor.h"

#include <cltensor/op_table.h>

/* Set while this thread is inside a checked call, whose own calls need no checking. */
extern _Thread_local bool clt_checking;

/* Whether an op on this tensor must go through clt_call, which checks it. */
static inline bool clt_needs_check(const clt_tensor *tensor) {
    return tensor && clt_view_context(&tensor->view)->checker && !clt_checking;
}

/* clt_call for a typed function. out and indices work as in ops.h, and may be NULL. */
clt_status clt_call_for(clt_tensor **out, clt_tensor **indices, const char *op,
                        const clt_arg *args);

/* Turns check mode on for a new OpenCL context. It takes `reference`, a host context, over. */
clt_status clt_checker_open(clt_context *context, clt_context *reference);

/* Runs a call whose arguments are of the right kinds, and checks it. */
clt_status clt_checked_call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                            clt_tensor *const *outs);

#endif
