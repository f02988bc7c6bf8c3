/* Runs programs and copies on views that the caller has checked. */
#ifndef CLT_PROGRAM_RUN_H
#define CLT_PROGRAM_RUN_H

#include "core/tensor.h"
#include "program/program.h"

/* views[k] is the program's operand k. The outputs have one shape and share no element, and the
 * inputs broadcast to it. The result is as if every input were read before anything is written.
 * CLT_ZERO_DIVISION comes with no message, and leaves the inputs intact. */
clt_status clt_run_program(const clt_program *program, const clt_view *const *views,
                           int view_count);

/* Broadcasts and casts. The views share a context, or both are on the host. */
clt_status clt_copy_view(const clt_view *to, const clt_view *from);
/* The same, as one of several copies. bytes_beside is as in clt_program. */
clt_status clt_copy_part(const clt_view *to, const clt_view *from, int64_t bytes_beside);

/* Makes *view dense, in this dtype and order of dims (as clt_view_pack takes it). If that takes a
 * copy, the copy replaces *owner. */
clt_status clt_make_dense(clt_view *view, clt_tensor **owner, clt_dtype dtype, const int *order);

/* Converts the value as a cast does. */
clt_status clt_fill_view(const clt_view *view, clt_scalar value);

/* The integer dtype of the same size. Moving bits as these needs fewer kernels, and no float64. */
clt_dtype clt_bits_dtype(clt_dtype dtype);

#endif
