/* Template: a CPU's form of prod_of.h. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/statistics/prod_of.h"

#define CLT_FOLD(name) CLT_FN(prod_##name)
#include "kernels/reduce/reduce_cpu_of.h"
#undef CLT_FOLD
