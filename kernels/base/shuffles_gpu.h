/* Shuffles: the work-items of a sub-group swap values, with no local memory and no barrier.
 *
 * CLT_CAN_SHUFFLE tells whether the compiler has them. If so, clt_shuffle_TAG(value, mask) gives
 * the value of the work-item whose local id is this one's xor `mask`. The mask must be below
 * CLT_SHUFFLE_WIDTH, and the whole work-group must make the call. */
#ifndef CLT_BASE_SHUFFLES_GPU_H
#define CLT_BASE_SHUFFLES_GPU_H

#include "kernels/base/dtypes.h"

/* A device may list an extension that its compiler offers only to later versions of OpenCL C. */
#if CLT_SHUFFLE_WIDTH && CLT_HAS_INLINE_PTX
CLT_INLINE uint clt_shuffle_by_ptx(uint word, uint mask) {
    uint theirs;
    __asm__ __volatile__("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;"
                         : "=r"(theirs)
                         : "r"(word), "r"(mask));
    return theirs;
}
#define CLT_SHUFFLE_WORD clt_shuffle_by_ptx
#elif CLT_SHUFFLE_WIDTH && CLT_HAS_INTEL_SHUFFLES && defined(cl_intel_subgroups)
#define CLT_SHUFFLE_WORD intel_sub_group_shuffle_xor
#elif CLT_SHUFFLE_WIDTH && defined(cl_khr_subgroup_shuffle)
#define CLT_SHUFFLE_WORD sub_group_shuffle_xor
#endif

#ifdef CLT_SHUFFLE_WORD
#define CLT_CAN_SHUFFLE 1

#define CLT_DEFINE_SHUFFLE(tag, unused)                                        \
    CLT_INLINE clt_##tag clt_shuffle_##tag(clt_##tag value, uint mask) {       \
        const ulong bits = clt_bits_of_##tag(value);                           \
        ulong theirs = CLT_SHUFFLE_WORD((uint)bits, mask);                     \
        if (sizeof value == 8)                                                 \
            theirs |= (ulong)CLT_SHUFFLE_WORD((uint)(bits >> 32), mask) << 32; \
        return clt_from_bits_##tag(theirs);                                    \
    }
CLT_DOMAIN_NUMBER(CLT_DEFINE_SHUFFLE, unused)

#else
#define CLT_CAN_SHUFFLE 0
#endif

#endif
