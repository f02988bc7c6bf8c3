/* Adds up the sums of lines' parts, in the order of whole_line in kernels/lines/fold_of.h. */
#ifndef CLT_OPS_NORM_PART_SUMS_H
#define CLT_OPS_NORM_PART_SUMS_H

#include "core/tensor.h"

/* part_sums is a dense matrix of float32 or float64, with a row for each line. */
clt_status clt_add_up_parts(clt_tensor **sums, const clt_view *part_sums);

#endif
