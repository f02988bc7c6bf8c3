/* Template: a GPU's form of nonzero_of.h. A work-group lists the positions of its part's true
 * elements in local memory. Then neighbouring work-items write neighbouring coordinates.
 *
 * Its parameter IS_NARROW says whether the mask's count fits 31 bits. */
#include "kernels/index/nonzero_of.h"
#include "kernels/scan/masks_gpu.h"

#define CLT_SCANNED uint
#include "kernels/scan/group_scan_gpu_of.h"
#undef CLT_SCANNED

/* A bit for each true element of a packet. The mask ends `count` elements after its start. */
CLT_INLINE uint CLT_FN(load_flags)(global const clt_b8 *packet, int count, bool is_aligned) {
    if (is_aligned && count >= CLT_MASK_LANES)
        return clt_flags_of_packet(*(global const uint4 *)packet);
    uint flags = 0;
    for (int lane = 0; lane < min(count, CLT_MASK_LANES); lane++)
        flags |= (uint)(packet[lane] != 0) << lane;
    return flags;
}

/* Lists the true elements among the first `count` of a part. */
CLT_INLINE void CLT_FN(list_positions)(local ushort *list, local uint *room,
                                       global const clt_b8 *part, int count, bool is_aligned) {
    enum { PACKETS = CLT_NONZERO_SPAN / CLT_MASK_LANES / GROUP_SIZE };
    const int first = (int)get_local_id(0) * PACKETS * CLT_MASK_LANES;
    uint flags[PACKETS];
    uint found = 0;
    CLT_UNROLL
    for (int packet = 0; packet < PACKETS; packet++) {
        const int start = first + packet * CLT_MASK_LANES;
        flags[packet] = CLT_FN(load_flags)(part + start, count - start, is_aligned);
        found += popcount(flags[packet]);
    }

    uint row = min(CLT_FN(scan_group)(found, room), CLT_NONZERO_SPAN - found);
    CLT_UNROLL
    for (int packet = 0; packet < PACKETS; packet++) {
        for (uint rest = flags[packet]; rest; rest &= rest - 1, row++) {
            const uint lane = popcount(~rest & (rest - 1));
            list[CLT_LIST_SLOT(row)] = (ushort)(first + packet * CLT_MASK_LANES + lane);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Each work-item keeps to one dim, so it needs only that dim's divisors. */
CLT_INLINE void CLT_FN(write_rows)(global long *coordinates, local const ushort *list, uint rows,
                                   long first, const clt_mask_division *mask) {
    const uint rank = (uint)mask->rank;
    const uint rows_per_turn = clt_divide_by(GROUP_SIZE, mask->by_rank);
    const uint first_row = clt_divide_by((uint)get_local_id(0), mask->by_rank);
    const uint own_dim = (uint)get_local_id(0) - first_row * rank;
    if (first_row >= min(rows, rows_per_turn))
        return;

    /* It looks at every dim, since a computed subscript would put them all on the stack. */
    ulong stride = 1, size = 1;
    uint4 dividers = 0;
    CLT_UNROLL
    for (uint dim = 0; dim < CLT_TILE_MAX_RANK; dim++) {
        const clt_mask_dim *each = &mask->dims[dim];
        const uint4 its_dividers = (uint4)(each->by_stride.multiplier, each->by_stride.shift,
                                           each->by_size.multiplier, each->by_size.shift);
        stride = select(stride, each->stride, (ulong)(dim == own_dim));
        size = select(size, each->size, (ulong)(dim == own_dim));
        dividers = dim == own_dim ? its_dividers : dividers;
    }
    const clt_divider by_stride = {dividers.x, dividers.y};
    const clt_divider by_size = {dividers.z, dividers.w};

    for (uint row = first_row; row < rows; row += rows_per_turn) {
        const ulong element = first + list[CLT_LIST_SLOT(row)];
#if IS_NARROW
        const uint steps = clt_divide_by((uint)element, by_stride);
        coordinates[row * rank + own_dim] = steps - clt_divide_by(steps, by_size) * (uint)size;
#else
        coordinates[row * rank + own_dim] = element / stride % size;
#endif
    }
}

CLT_GROUP_FORM(CLT_FN(nonzero_gpu), clt_nonzero_operands, clt_mask_division, mask) {
    local uint *room = (local uint *)shared;
    local ushort *list = (local ushort *)(room + CLT_GROUP_SCAN_VALUES);
    const long first = number * CLT_NONZERO_SPAN;
    const long first_row = at.first_rows[number];
    /* Only the rows that were counted are written, so a mask that has changed does no harm. */
    const uint rows = (uint)clt_smaller(at.first_rows[number + 1] - first_row, CLT_NONZERO_SPAN);
    const int count = rows ? (int)clt_smaller(mask->count - first, CLT_NONZERO_SPAN) : 0;
    CLT_FN(list_positions)(list, room, at.mask + first, count, mask->is_aligned);
    CLT_FN(write_rows)(at.coordinates + first_row * mask->rank, list, rows, first, mask);
    return 0;
}
