/* Template: what the forms that follow a walk share. Its parameters are RANK, TURNS, and PACKET,
 * the type that holds a packet. One kernel serves every dtype whose packets are of that size. */
#include "kernels/base/packets_gpu.h"
#include "kernels/index/walk.h"

#define EACH_DIM(dim) \
    CLT_UNROLL        \
    for (uint dim = 0; dim < RANK; dim++)

#define EACH_TURN(turn) \
    CLT_UNROLL          \
    for (uint turn = 0; turn < TURNS; turn++)

/* Finds the position of a work-item's first turn. */
CLT_INLINE void CLT_FN(locate)(uint *position, const clt_walk *walk, uint number) {
    EACH_DIM (dim) {
        const uint outer = dim + 1 < RANK ? clt_divide_by(number, walk->dividers[dim]) : 0;
        position[dim] = number - outer * walk->counts[dim];
        number = outer;
    }
    position[0] *= walk->lanes;
}

/* values[wanted]. A subscript that is not a constant would put the array on the stack. */
CLT_INLINE uint CLT_FN(pick)(const uint *values, uint wanted) {
    uint value = 0;
    EACH_DIM (dim)
        value = select(value, values[dim], (uint)(dim == wanted));
    return value;
}

CLT_INLINE uint CLT_FN(offset_of)(const uint *position, const uint *strides) {
    uint offset = 0;
    EACH_DIM (dim)
        offset += position[dim] * strides[dim];
    return offset;
}

/* How far along its dim a turn loads, given the positions left from the first turn's to the end.
 * Past the end it loads the first packet again, since a branch would hold up the next load. */
CLT_INLINE uint CLT_FN(reach_of_turn)(uint turn, uint step, uint left) {
    return turn * step < left ? turn * step : 0;
}

CLT_INLINE uint4 CLT_FN(load_packet)(const clt_walk *walk, global const void *start, ulong offset) {
    global const uchar *address = (global const uchar *)start + offset * walk->item_bytes;
    return CLT_PASTE(clt_words_of_, PACKET)(*(global const PACKET *)address);
}

CLT_INLINE void CLT_FN(store_packet)(const clt_walk *walk, global void *start, ulong offset,
                                     uint4 words) {
    global uchar *address = (global uchar *)start + offset * walk->item_bytes;
    *(global PACKET *)address = CLT_PASTE(clt_packet_, PACKET)(words);
}
