/* Runs programs and copies on views that the caller has checked. */
#ifndef CLT_OPS_RUN_H
#define CLT_OPS_RUN_H

#include "core/tensor.h"
#include "plan/program.h"

/* views[k] is the program's operand k. views[0] is the one it stores to, if any, and the rest
 * broadcast to its shape. The result is as if every input were read before anything is written. */
clt_status clt_run_program(const clt_program *program, const clt_view *const *views,
                           int view_count);

/* Broadcasts and casts. The views share a context, or both are on the host. */
clt_status clt_copy_view(const clt_view *to, const clt_view *from);

/* The integer dtype of the same size. Moving bits as these needs fewer kernels, and no float64. */
clt_dtype clt_bits_dtype(clt_dtype dtype);

#endif
