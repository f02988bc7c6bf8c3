/* Kernels that stand in for the sum's in a reduction (ops/reduce/reduce.h). */
#ifndef CLT_OPS_STATISTICS_KERNELS_H
#define CLT_OPS_STATISTICS_KERNELS_H

#include "dispatch/launch.h"

extern const clt_kernel clt_sum_magnitudes_kernel, clt_sum_squares_kernel, clt_prod_kernel;

#endif
