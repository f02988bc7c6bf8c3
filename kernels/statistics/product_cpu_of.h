/* Template: a CPU's form of product_of.h. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/statistics/product_of.h"

#define CLT_FOLD(name) CLT_FN(product_##name)
#include "kernels/reduce/reduce_cpu_of.h"
#undef CLT_FOLD
