/* Template: a GPU's form of argmax_of.h. */
#include "kernels/lines/lines_gpu.h"
#include "kernels/reduce/argmax_of.h"

#define CLT_FOLD(name) CLT_FN(argmax_##name)
#include "kernels/reduce/reduce_gpu_of.h"
#undef CLT_FOLD
