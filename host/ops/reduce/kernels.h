/* The kernels of the reductions and of top-k. Their geometry is a clt_lines that has been cut. */
#ifndef CLT_OPS_REDUCE_KERNELS_H
#define CLT_OPS_REDUCE_KERNELS_H

#include "kernels/reduce/reduce.h"
#include "ops/reduce/lines.h"

extern const clt_kernel clt_sum_kernel, clt_extreme_kernel, clt_argmax_kernel, clt_topk_kernel,
    clt_merge_kernel;

/* A GPU sorts the parts of a longer line in work-groups. For a shorter one, a work-item is better.
 */
#define CLT_LONGEST_UNSORTED_LINE 32

#endif
