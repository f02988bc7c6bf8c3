/* How a GPU reads a packet of a mask. */
#ifndef CLT_SCAN_MASKS_GPU_H
#define CLT_SCAN_MASKS_GPU_H

#include "kernels/base/dialect.h"

/* A bit for each of four bytes that is not zero. */
CLT_INLINE uint clt_flags_of_word(uint word) {
    const uint top_bits = (((word & 0x7f7f7f7fU) + 0x7f7f7f7fU) | word) & 0x80808080U;
    return (top_bits >> 7) * 0x10204080U >> 28; /* the product brings the four bits together */
}

/* A bit for each true element, starting from the lowest. */
CLT_INLINE uint clt_flags_of_packet(uint4 packet) {
    return clt_flags_of_word(packet.x) | clt_flags_of_word(packet.y) << 4 |
           clt_flags_of_word(packet.z) << 8 | clt_flags_of_word(packet.w) << 12;
}

#endif
