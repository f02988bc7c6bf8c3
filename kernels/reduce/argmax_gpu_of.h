/* Template: a GPU's form of argmax_of.h. */
#include "kernels/base/shuffles_gpu.h"
#include "kernels/reduce/argmax_of.h"

#if CLT_CAN_SHUFFLE
CLT_INLINE CLT_FN(candidate) CLT_FN(shuffle_candidate)(CLT_FN(candidate) own, uint mask) {
    const CLT_FN(candidate) theirs = {CLT_FN(shuffle)(own.rank, mask),
                                      clt_shuffle_i32(own.position, mask)};
    return theirs;
}
#endif

#define CLT_SHUFFLE_TOTAL CLT_FN(shuffle_candidate)
#define CLT_FOLD(name) CLT_FN(argmax_##name)
#include "kernels/reduce/reduce_gpu_of.h"
#undef CLT_FOLD
#undef CLT_SHUFFLE_TOTAL
