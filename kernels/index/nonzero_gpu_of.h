/* Template: a GPU's form of nonzero_of.h. */
#include "kernels/index/nonzero_of.h"

CLT_GROUP_FORM(CLT_FN(nonzero_gpu), clt_nonzero_operands, clt_mask_shape, mask) {
    const int local_id = get_local_id(0);
    const clt_i64 first = number * CLT_NONZERO_SPAN + local_id * (CLT_NONZERO_SPAN / GROUP_SIZE);
    const clt_i64 count = clt_smaller(CLT_NONZERO_SPAN / GROUP_SIZE, mask->count - first);
    int found = 0;
    for (int i = 0; i < count; i++)
        found += at.mask[first + i] != 0;

    /* An inclusive prefix sum of the counts tells each work-item where its rows end. */
    local int *totals = (local int *)shared;
    int prefix_sum = found;
    CLT_UNROLL
    for (int reach = 1; reach < GROUP_SIZE; reach *= 2) {
        totals[local_id] = prefix_sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        prefix_sum += local_id >= reach ? totals[local_id - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const clt_i64 end = at.first_rows[number] + prefix_sum;
    CLT_FN(write_coordinates)(mask, at, first, count, clt_larger(end - found, 0),
                              clt_smaller(end, at.first_rows[number + 1]));
    return 0;
}
