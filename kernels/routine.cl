/* Runs items [first, end) of a routine (routines.h) on the dtype CLT_TAG. IS_name says which
 * routine, GEOMETRY is the type of its geometry, and ITEM is its function of the shape IS_ONE,
 * IS_TILE or IS_TEAM. A program holds one copy of this file at most. */
#include "routines.h"

#define CLT_SHARED_WORDS CLT_TEAM_WORDS

#if defined(IS_extreme) || defined(IS_best) || defined(IS_top) || defined(IS_merge) || \
    defined(IS_adaptive_max)
#include "order_of.h"
#endif

#include "windows.h"

#if defined(IS_sum)
#include "sum_of.h"
#elif defined(IS_extreme)
#include "extreme_of.h"
#elif defined(IS_best)
#include "best_of.h"
#elif defined(IS_top)
#include "top_of.h"
#elif defined(IS_merge)
#include "merge_of.h"
#elif defined(IS_softmax)
#include "softmax_of.h"
#elif defined(IS_gather)
#include "gather_of.h"
#elif defined(IS_locate)
#include "locate_of.h"
#elif defined(IS_average)
#include "average_of.h"
#elif defined(IS_adaptive_max)
#include "adaptive_max_of.h"
#elif defined(IS_small_max) || defined(IS_small_best)
#include "small_max.h"
#elif defined(IS_unpool)
#include "unpool_of.h"
#endif

#if CLT_CPU_SHAPED
CLT_WORKER uint NAMED(work)(GEOMETRY geometry, clt_task_memory at, clt_share share) {
    uint fault = 0;
    for (long number = share.first; number < share.end; number++)
#if defined(IS_TILE)
        fault |= ITEM(&geometry, at, number, share.scratch);
#else
        fault |= ITEM(&geometry, at, number);
#endif
    return fault;
}
#endif

#define AT_OFFSET(buffer, offset) ((buffer) ? (buffer) + (offset) : 0)

KERNEL KERNEL_NAME(global const uchar *input, global const uchar *index, global uchar *values,
                   global uchar *indices, ulong4 offsets, GEOMETRY geometry, long first, long end,
                   global uint *fault_flag, global uchar *scratch) {
    const clt_task_memory at = {input + offsets.x, (global const long *)AT_OFFSET(index, offsets.y),
                                values + offsets.z, (global long *)(indices + offsets.w)};
    uint fault = 0;
#if defined(IS_TEAM)
    local ulong shared[CLT_SHARED_WORDS];
    fault = ITEM(&geometry, at, first + get_group_id(0), shared);
#elif CLT_CPU_SHAPED
    fault = NAMED(work)(geometry, at, clt_own_share(end, scratch));
#else
    if (first + get_global_id(0) < end)
        fault = ITEM(&geometry, at, first + get_global_id(0));
#endif
    clt_report_fault(fault_flag, fault);
}
