/* Template: a GPU's form of random numbers. A work-item stores its block as one packet, of 8 or 16
 * bytes. The tensor starts on a boundary of 16. */
#include "kernels/base/packets_gpu.h"
#include "kernels/random/random_of.h"

CLT_FORM(CLT_FN(random_gpu), clt_random_operands, clt_random_geometry, geometry) {
    CLT_T values[CLT_PER_BLOCK];
    CLT_FN(draw_block)
    (values, geometry, (int)geometry->distribution, (clt_u32)number, (clt_u32)(number >> 32));
    if (number >= geometry->count / CLT_PER_BLOCK) {
        CLT_FN(store_block)((global CLT_T *)at.values, values, geometry, number);
        return 0;
    }
    uint4 packet = 0U;
    CLT_UNROLL
    for (int lane = 0; lane < CLT_PER_BLOCK; lane++)
        packet = clt_set_lane(packet, lane, sizeof(CLT_T), CLT_FN(bits_of)(values[lane]));
    if (sizeof values == sizeof packet)
        ((global uint4 *)at.values)[number] = packet;
    else
        ((global uint2 *)at.values)[number] = packet.xy;
    return 0;
}
