/* Template: a GPU's form of totals_of.h. CLT_TOTALS_SHARERS work-items share each part. */
#include "kernels/scan/masks_gpu.h"
#include "kernels/scan/totals_of.h"

CLT_INLINE ulong CLT_FN(total_of_packet)(uint4 packet) {
    if (sizeof(CLT_T) == 1)
        return popcount(clt_flags_of_packet(packet));
    return as_ulong(packet.xy) + as_ulong(packet.zw);
}

/* The total of one work-item's share of `count` elements. */
CLT_INLINE ulong CLT_FN(total_of_share)(global const CLT_T *part, uint count, bool is_aligned,
                                        uint sharer) {
    enum { PACKET_LANES = sizeof(uint4) / sizeof(CLT_T), IN_FLIGHT = 4 };
    const uint packets = is_aligned ? count / PACKET_LANES : 0;
    ulong total = 0;
    for (uint first = sharer; first < packets; first += IN_FLIGHT * CLT_TOTALS_SHARERS) {
        CLT_UNROLL
        for (uint turn = 0; turn < IN_FLIGHT; turn++) {
            /* Past the end it loads a packet again, since a branch would hold up the next load. */
            const uint wanted = first + turn * CLT_TOTALS_SHARERS;
            const uint4 packet = ((global const uint4 *)part)[wanted < packets ? wanted : first];
            total += CLT_FN(total_of_packet)(packet) * (wanted < packets);
        }
    }
    for (uint i = packets * PACKET_LANES + sharer; i < count; i += CLT_TOTALS_SHARERS)
        total += CLT_FN(term_of)(part[i]);
    return total;
}

CLT_GROUP_FORM(CLT_FN(totals_gpu), clt_totals_operands, clt_totals_geometry, list) {
    const uint local_id = get_local_id(0);
    const uint sharer = local_id % CLT_TOTALS_SHARERS;
    const long part = number * (GROUP_SIZE / CLT_TOTALS_SHARERS) + local_id / CLT_TOTALS_SHARERS;
    const long first = clt_smaller(part * list->span, list->count);
    const uint count = (uint)clt_smaller(list->span, list->count - first);
    shared[local_id] = CLT_FN(total_of_share)((global const CLT_T *)at.values + first, count,
                                              list->is_aligned, sharer);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (sharer == 0 && count > 0) {
        ulong total = 0;
        CLT_UNROLL
        for (uint other = 0; other < CLT_TOTALS_SHARERS; other++)
            total += shared[local_id + other];
        at.totals[part] = total;
    }
    return 0;
}
