/* Template: a CPU's form of sum_magnitudes_of.h. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/statistics/sum_magnitudes_of.h"

#define CLT_FOLD(name) CLT_FN(sum_magnitudes_##name)
#include "kernels/reduce/reduce_cpu_of.h"
#undef CLT_FOLD
