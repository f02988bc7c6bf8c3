/* Template: a GPU's form of extreme_of.h. */
#include "kernels/reduce/extreme_of.h"

#define CLT_SHUFFLE_TOTAL CLT_FN(shuffle)
#define CLT_FOLD(name) CLT_FN(extreme_##name)
#include "kernels/reduce/reduce_gpu_of.h"
#undef CLT_FOLD
#undef CLT_SHUFFLE_TOTAL
