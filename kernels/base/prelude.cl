/* Starts every program. Each kernel that follows is a copy of a file, after the macros that
 * specialise it (host/backends/opencl/compile/source.c). All get KERNEL_NAME, GROUP_SIZE and
 * OPERAND_COUNT.
 *
 * Every kernel takes a buffer for each operand, a flag to raise for bad data, a CPU's scratch, and
 * one struct, which starts with LAUNCH_FIELDS. */
#include "kernels/base/arithmetic_test.h"
#include "kernels/base/form.h"
#include "kernels/base/indexing.h"

/* A launch that is too large for one grid takes several, each with its own first_group. item_count
 * counts work-groups if those work together. probe_bits are those of 1.0f in a probe, and otherwise
 * 0. A receipt of 0 is none. The offsets are of each operand's first element, in bytes. */
#define LAUNCH_FIELDS \
    long first_group; \
    long item_count;  \
    uint probe_bits;  \
    uint receipt;     \
    long offsets[OPERAND_COUNT];

/* A name of this kernel's own, since one program can hold several copies of a file. */
#define NAMED(name) CLT_PASTE(KERNEL_NAME, _##name)

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

CLT_INLINE void clt_report_fault(global uint *flag, uint fault) {
    if (fault)
        atomic_or(flag, (uint)CLT_FOUND_BAD_DATA);
}

/* A probe may add work-groups to a grid, to make it large. They repeat the last one's work, since
 * PoCL 3 miscompiles a barrier that some groups skip. */
CLT_INLINE long clt_group_number(long first_group, long group_count) {
    return clt_smaller(first_group + get_group_id(0), group_count - 1);
}

/* Every kernel starts with this. `launch` is its struct. */
#define BEGIN_KERNEL(launch) clt_signal_start(fault_flag, (launch).probe_bits, (launch).receipt)

CLT_INLINE void clt_signal_start(global uint *flag, uint probe_bits, uint receipt) {
    if (get_global_id(0) == 0) {
        if (receipt)
            flag[clt_place_of_receipt(receipt)] = receipt;
        if (probe_bits)
            atomic_or(flag, clt_test_arithmetic(probe_bits));
    }
}

#if CLT_FOR_CPU

/* On a CPU there is about one work-item for each core. These are its items, and its scratch. */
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
                             scratch + get_global_id(0) * CLT_SCRATCH_BYTES};
    return share;
}

#endif
