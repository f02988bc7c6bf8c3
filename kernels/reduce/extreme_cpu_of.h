/* Template: a CPU's form of extreme_of.h. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/reduce/extreme_of.h"

#define CLT_FOLD(name) CLT_FN(extreme_##name)
#include "kernels/reduce/reduce_cpu_of.h"
#undef CLT_FOLD
