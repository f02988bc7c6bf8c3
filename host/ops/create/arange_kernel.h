/* The kernel that writes evenly spaced numbers. */
#ifndef CLT_OPS_CREATE_ARANGE_KERNEL_H
#define CLT_OPS_CREATE_ARANGE_KERNEL_H

#include "core/view.h"

/* `values` is the whole of a new tensor that has one dim and is not empty. `start` and `step` are
 * float64 if its dtype is a float, and otherwise int64. */
clt_status clt_launch_arange(const clt_view *values, clt_value start, clt_value step);

#endif
