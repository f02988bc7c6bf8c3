/* Template: a GPU's form of prod_of.h. */
#include "kernels/statistics/prod_of.h"

#define CLT_SHUFFLE_TOTAL CLT_WIDE_FN(shuffle)
#define CLT_FOLD(name) CLT_FN(prod_##name)
#include "kernels/reduce/reduce_gpu_of.h"
#undef CLT_FOLD
#undef CLT_SHUFFLE_TOTAL
