/* Check mode: a hook on an OpenCL context that repeats each of its calls on the host. */
#ifndef CLT_CHECK_CHECKER_H
#define CLT_CHECK_CHECKER_H

#include "core/tensor.h"

/* Turns check mode on for a new OpenCL context. It takes `reference`, a host context, over. */
clt_status clt_checker_open(clt_context *context, clt_context *reference);

#endif
