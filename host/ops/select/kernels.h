/* The kernels of top-k. Their geometry is a clt_lines that has been cut. */
#ifndef CLT_OPS_SELECT_KERNELS_H
#define CLT_OPS_SELECT_KERNELS_H

#include "kernels/select/select.h"
#include "ops/reduce/lines.h"

extern const clt_kernel clt_topk_kernel, clt_merge_kernel;

/* A GPU sorts the parts of a longer line in work-groups. For a shorter one, a work-item is better.
 */
#define CLT_LONGEST_UNSORTED_LINE 32

#endif
