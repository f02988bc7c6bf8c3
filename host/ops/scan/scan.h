/* Prefix sums on a context's own processor, which place the results of an op that keeps only some
 * of its input's elements. */
#ifndef CLT_OPS_SCAN_SCAN_H
#define CLT_OPS_SCAN_SCAN_H

#include "core/tensor.h"

/* Cuts a contiguous view of bool or int64, which is not empty, into parts of `span` elements. Makes
 * an int64 tensor that has, for each part, the sum of the elements before it, and then the sum of
 * all. */
clt_status clt_scan_parts(clt_tensor **sums, const clt_view *values, int64_t span);

#endif
