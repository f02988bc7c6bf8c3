/* Template: a GPU's form of join_of.h. It walks the result, so its stores are coalesced however
 * narrow the pieces are. All of a work-item's turns are in one piece. */
#include "kernels/index/join_piece_gpu_of.h"

CLT_FORM(CLT_FN(join_gpu), clt_join_operands, clt_join_walk, plan) {
    const clt_join_geometry *join = &plan->join;
    const clt_walk *walk = &plan->walk;
    uint position[RANK];
    uint strides[RANK];
    CLT_FN(piece) piece;
    CLT_FN(locate)(position, walk, (uint)number);
    CLT_FN(enter_piece)(&piece, strides, position, plan, &at);

    /* Along the joined dim each piece has its own step. */
    const uint has_own_step = walk->turn_dim == join->joined_dim;
    const uint step = select(walk->turn_step, piece.walk_length, has_own_step);
    const uint left =
        select(walk->turn_end, piece.length, has_own_step) - CLT_FN(pick)(position, walk->turn_dim);

    const uint from = CLT_FN(offset_of)(position, strides);
    const uint from_stride = CLT_FN(pick)(strides, walk->turn_dim);
    uint4 packets[TURNS];
    EACH_TURN (turn) {
        const uint reach = CLT_FN(reach_of_turn)(turn, step, left);
        packets[turn] = CLT_FN(load_packet)(walk, piece.elements, from + reach * from_stride);
    }

    const uint to = piece.place + CLT_FN(offset_of)(position, join->strides);
    const uint to_step = step * CLT_FN(pick)(join->strides, walk->turn_dim);
    EACH_TURN (turn) {
        if (turn * step < left)
            CLT_FN(store_packet)(walk, at.result, to + turn * to_step, packets[turn]);
    }
    return 0;
}
