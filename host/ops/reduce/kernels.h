/* The kernels of the reductions. Their geometry is a clt_lines that has been cut. */
#ifndef CLT_OPS_REDUCE_KERNELS_H
#define CLT_OPS_REDUCE_KERNELS_H

#include "kernels/reduce/reduce.h"
#include "ops/reduce/lines.h"

extern const clt_kernel clt_sum_kernel, clt_extreme_kernel, clt_argmax_kernel;

#endif
