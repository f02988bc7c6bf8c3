/* Checks the values of an index tensor. Kernels only report that some index is bad. */
#ifndef CLT_OPS_REDUCE_INDEX_RANGE_H
#define CLT_OPS_REDUCE_INDEX_RANGE_H

#include "core/view.h"
#include "ops/reduce/order.h"

/* Reads back the largest or the smallest value of an index that is not empty. */
clt_status clt_find_extreme_index(int64_t *value, const clt_view *index, clt_ranking ranking);

/* Refuses an index that holds a value outside lowest to limit - 1. It is not empty. */
clt_status clt_check_indices(const clt_view *index, const char *name, int64_t lowest,
                             int64_t limit);

/* For an index that a kernel has reported: fails, with a message that has the value. */
clt_status clt_report_bad_index(const clt_view *index, const char *name, int64_t lowest,
                                int64_t limit);

#endif
