/* Packets: up to 16 bytes of elements that a GPU moves with one instruction. Elements come apart
 * and go together by shifts, because compilers keep an array of small elements in slow memory. */
#ifndef CLT_BASE_PACKETS_GPU_H
#define CLT_BASE_PACKETS_GPU_H

#include "kernels/base/dtypes.h"

#define EACH_LANE(lane) \
    CLT_UNROLL          \
    for (int lane = 0; lane < LANES; lane++)

#define clt_words_of_uchar(packet) (uint4)((uint)(packet), 0U, 0U, 0U)
#define clt_words_of_ushort(packet) (uint4)((uint)(packet), 0U, 0U, 0U)
#define clt_words_of_uint(packet) (uint4)(packet, 0U, 0U, 0U)
#define clt_words_of_uint2(packet) (uint4)(packet, 0U, 0U)
#define clt_words_of_uint4(packet) (packet)

#define clt_packet_uchar(words) (uchar)(words).x
#define clt_packet_ushort(words) (ushort)(words).x
#define clt_packet_uint(words) (words).x
#define clt_packet_uint2(words) (words).xy
#define clt_packet_uint4(words) (words)

/* The lane's bits are the low ones of the result. */
CLT_INLINE ulong clt_get_lane(uint4 packet, int lane, int size) {
    const uint words[4] = {packet.x, packet.y, packet.z, packet.w};
    const int word = lane * size / 4;
    if (size == 8)
        return words[word] | (ulong)words[word | 1] << 32;
    return words[word] >> (lane * size % 4 * 8);
}

/* The lane must hold zeros, and so must `bits` beyond the lane's size. */
CLT_INLINE uint4 clt_set_lane(uint4 packet, int lane, int size, ulong bits) {
    uint words[4] = {packet.x, packet.y, packet.z, packet.w};
    const int word = lane * size / 4;
    words[word] |= (uint)bits << (lane * size % 4 * 8);
    if (size == 8)
        words[word | 1] |= (uint)(bits >> 32);
    return (uint4)(words[0], words[1], words[2], words[3]);
}

/* These move the array `lanes` of LANES elements from or to an aligned address. */
#define LOAD_PACKET(lanes, tag, packet, address)                                                 \
    {                                                                                            \
        const uint4 words = CLT_PASTE(clt_words_of_, packet)(*(global const packet *)(address)); \
        EACH_LANE (lane)                                                                         \
            (lanes)[lane] =                                                                      \
                CLT_PASTE(clt_from_bits_, tag)(clt_get_lane(words, lane, sizeof *(lanes)));      \
    }

#define STORE_PACKET(lanes, tag, packet, address)                            \
    {                                                                        \
        uint4 words = 0U;                                                    \
        EACH_LANE (lane) {                                                   \
            const ulong bits = CLT_PASTE(clt_bits_of_, tag)((lanes)[lane]);  \
            words = clt_set_lane(words, lane, sizeof *(lanes), bits);        \
        }                                                                    \
        *(global packet *)(address) = CLT_PASTE(clt_packet_, packet)(words); \
    }

#endif
