/* Template: a GPU's form of gather_of.h. One index serves a whole packet. */
#include "kernels/index/gather_of.h"
#include "kernels/index/walk_gpu_of.h"

CLT_FORM(CLT_FN(gather_gpu), clt_gather_operands, clt_gather_walk, plan) {
    const clt_walk *walk = &plan->walk;
    uint position[RANK];
    CLT_FN(locate)(position, walk, (uint)number);
    const uint left = walk->turn_end - CLT_FN(pick)(position, walk->turn_dim);
    uint firsts[CLT_GATHER_OPERANDS];
    uint strides[CLT_GATHER_OPERANDS];
    CLT_UNROLL
    for (int operand = 0; operand < CLT_GATHER_OPERANDS; operand++) {
        firsts[operand] = CLT_FN(offset_of)(position, plan->strides[operand]);
        strides[operand] = CLT_FN(pick)(plan->strides[operand], walk->turn_dim);
    }

    ulong indices[TURNS];
    bool has_bad_index = false;
    EACH_TURN (turn) {
        const uint reach = CLT_FN(reach_of_turn)(turn, walk->turn_step, left);
        indices[turn] = at.index[firsts[CLT_GATHER_INDEX] + reach * strides[CLT_GATHER_INDEX]];
        has_bad_index |= indices[turn] >= (ulong)plan->limit;
    }

    /* One bad index stops them all from being followed. That also stops a compiler from waiting for
     * each index before it loads the next. Only this dim has offsets of 64 bits, for large tables.
     */
    const ulong indexed_stride = has_bad_index ? 0 : plan->stride;
    uint4 packets[TURNS];
    EACH_TURN (turn) {
        const uint reach = CLT_FN(reach_of_turn)(turn, walk->turn_step, left);
        const uint from = firsts[CLT_GATHER_INPUT] + reach * strides[CLT_GATHER_INPUT];
        packets[turn] = CLT_FN(load_packet)(walk, at.input, from + indices[turn] * indexed_stride);
    }

    EACH_TURN (turn) {
        const uint reach = turn * walk->turn_step;
        const uint to = firsts[CLT_GATHER_VALUES] + reach * strides[CLT_GATHER_VALUES];
        if (reach < left)
            CLT_FN(store_packet)(walk, at.values, to, packets[turn]);
    }
    return has_bad_index;
}
