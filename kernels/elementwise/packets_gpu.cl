/* Elementwise for a GPU. A packet is LANES consecutive elements, up to 16 bytes of each operand.
 * Adjacent work-items take adjacent packets, and each loads PACKETS of them before it computes.
 *
 * An operand's access says how to load or store a packet:
 *   LINEAR     one aligned vector, at the packet's own number
 *   PACKED     one aligned vector, where the strides say
 *   REPEATED   one element, for every lane
 *   SCATTERED  each lane where the strides say
 * INDEX is uint when every count and offset fits 31 bits, else ulong. */
#include "kernels/base/packets_gpu.h"
#include "kernels/elementwise/element.cl"

CLT_INLINE INDEX NAMED(offset)(const NAMED(plan) *plan, int k, INDEX number) {
    INDEX offset = 0;
    CLT_UNROLL
    for (int dim = 0; dim < RANK - 1; dim++) {
        const INDEX size = plan->sizes[dim];
        const INDEX outer =
            sizeof(INDEX) == 4 ? clt_divide_by(number, plan->dividers[dim]) : number / size;
        offset += (number - outer * size) * (INDEX)plan->strides[k][dim];
        number = outer;
    }
    return offset + number * (INDEX)plan->strides[k][RANK - 1];
}

#define AT(k, number) operand##k[NAMED(offset)(&plan, k, number)]
#define ADDRESS_LINEAR(k) (operand##k + number * LANES)
#define ADDRESS_PACKED(k) &AT(k, number *LANES)

#define LOAD_LINEAR(k, tag, packet) LOAD_PACKET(lanes##k[p], tag, packet, ADDRESS_LINEAR(k))
#define LOAD_PACKED(k, tag, packet) LOAD_PACKET(lanes##k[p], tag, packet, ADDRESS_PACKED(k))
#define LOAD_REPEATED(k, tag, packet) \
    EACH_LANE (lane)                  \
        lanes##k[p][lane] = AT(k, number * LANES);
#define LOAD_SCATTERED(k, tag, packet) \
    EACH_LANE (lane)                   \
        lanes##k[p][lane] = AT(k, number * LANES + lane);

#define PACKETS_DECLARE(k, tag, access, packet) clt_##tag lanes##k[PACKETS][LANES];
#define PACKET_LOAD(k, tag, access, packet) LOAD_##access(k, tag, packet)
#define PACKET_STORE(k, tag, access, packet) \
    STORE_PACKET(lanes##k[p], tag, packet, ADDRESS_##access(k))
#define LANE_VALUE(k, tag, access, packet) lanes##k[p][lane],
#define LANE_RESULT(k, tag, access, packet) &lanes##k[p][lane],

#define LEFTOVER_DECLARE(k, tag, access, packet) clt_##tag result##k;
#define LEFTOVER_RESULT(k, tag, access, packet) &result##k,
#define LEFTOVER_VALUE(k, tag, access, packet) AT(k, leftover),
#define LEFTOVER_STORE(k, tag, access, packet) AT(k, leftover) = result##k;

KERNEL KERNEL_NAME(BUFFER_PARAMETERS global uint *fault_flag, global uchar *scratch,
                   NAMED(plan) plan) {
    BEGIN_KERNEL(plan);
    OUTPUTS(APPLY_OFFSET)
    INPUTS(APPLY_OFFSET)
    const INDEX packet_count = (INDEX)plan.count / LANES;
    uint fault = 0;

    /* A count that fits 31 bits needs only one grid. */
    const INDEX group = (INDEX)get_group_id(0) + (sizeof(INDEX) == 4 ? 0 : (INDEX)plan.first_group);
    const INDEX first = group * (GROUP_SIZE * PACKETS) + (INDEX)get_local_id(0);
    if (first < packet_count) {
        INPUTS(PACKETS_DECLARE)
        OUTPUTS(PACKETS_DECLARE)
        CLT_UNROLL
        for (int p = 0; p < PACKETS; p++) {
            /* Past the end it loads a packet again, since a branch would hold up the next load. */
            const INDEX number =
                first + p * GROUP_SIZE < packet_count ? first + p * GROUP_SIZE : first;
            INPUTS(PACKET_LOAD)
        }
        CLT_UNROLL
        for (int p = 0; p < PACKETS; p++) {
            const INDEX number = first + p * GROUP_SIZE;
            if (number < packet_count) {
                EACH_LANE (lane)
                    fault |= NAMED(element)(OUTPUTS(LANE_RESULT) INPUTS(LANE_VALUE) plan.scalars);
                OUTPUTS(PACKET_STORE)
            }
        }
    }

    const INDEX leftover = packet_count * LANES + group * GROUP_SIZE + (INDEX)get_local_id(0);
    if (LANES > 1 && leftover < (INDEX)plan.count) {
        OUTPUTS(LEFTOVER_DECLARE)
        fault |= NAMED(element)(OUTPUTS(LEFTOVER_RESULT) INPUTS(LEFTOVER_VALUE) plan.scalars);
        OUTPUTS(LEFTOVER_STORE)
    }
    clt_report_fault(fault_flag, fault);
}
