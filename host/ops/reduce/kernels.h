/* The kernels of the reductions. Their geometry is a clt_lines that has been cut. */
#ifndef CLT_OPS_REDUCE_KERNELS_H
#define CLT_OPS_REDUCE_KERNELS_H

#include "kernels/reduce/reduce.h"
#include "ops/reduce/teams/teams.h"

extern const clt_kernel clt_sum_kernel, clt_extreme_kernel, clt_argmax_kernel;

/* How the sum is planned for a CPU and for a GPU, for other kernels that have totals like its. */
bool clt_plan_sum_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);
clt_team_work clt_sum_work(const clt_launch *launch);

#endif
