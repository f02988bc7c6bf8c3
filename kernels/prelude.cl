/* Starts every program. The kernels that follow are copies of the other .cl files, each after the
 * macros that specialise it (host/opencl/source.c). All get KERNEL_NAME and GROUP_SIZE. */
#include "interpret.h"
#include "pool.h"

#if CLT_CPU_SHAPED
#include "pool_boxes.h"
#include "tiles.h"
#endif

/* A name of this kernel's own, since one program can hold several copies of a file. */
#define NAMED(name) CLT_PASTE(KERNEL_NAME, _##name)

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

CLT_INLINE void clt_report_fault(global uint *flag, uint fault) {
    if (fault)
        atomic_or(flag, 1U);
}

#if CLT_CPU_SHAPED

/* A work-item's items, and its scratch. */
typedef struct {
    long first, end;
    global uchar *scratch;
} clt_share;

/* AVX-512 code selects a constant by a masked load. While its mask is empty that maps no page in,
 * and is thirty times slower for it, so one constant is read first. */
constant int clt_any_constant = 1;

CLT_INLINE clt_share clt_own_share(long count, global uchar *scratch) {
    CLT_UNUSED const int touched = *(constant volatile int *)&clt_any_constant;
    const clt_share share = {clt_first_of_share(count, get_global_id(0), get_global_size(0)),
                             clt_first_of_share(count, get_global_id(0) + 1, get_global_size(0)),
                             scratch + get_global_id(0) * CLT_POOL_SCRATCH_BYTES};
    return share;
}

#else
#include "packets.cl"
#endif
