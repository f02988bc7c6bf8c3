/* Template: a GPU's form of join_of.h for pieces that are transposed. A work-group takes a square
 * of one piece, whose columns run along dim 0 and whose rows run along the walk's turn_dim. The
 * walk counts squares along those two. The group reads along whichever the piece is denser in, and
 * turns the square round in local memory. A packet is one element. */
#include "kernels/index/join_piece_gpu_of.h"

/* An element has a word to itself, or two, so that no two work-items share a bank. */
CLT_INLINE void CLT_FN(put_in_square)(local ulong *square, uint row, uint column, uint4 element) {
    if (sizeof(PACKET) == 8)
        square[row * CLT_JOIN_PITCH + column] = as_ulong(element.xy);
    else
        ((local uint *)square)[row * CLT_JOIN_PITCH + column] = element.x;
}

CLT_INLINE uint4 CLT_FN(take_from_square)(local const ulong *square, uint row, uint column) {
    if (sizeof(PACKET) == 8)
        return as_uint2(square[row * CLT_JOIN_PITCH + column]).xyxy;
    const uint word = ((local const uint *)square)[row * CLT_JOIN_PITCH + column];
    return (uint4)(word);
}

CLT_GROUP_FORM(CLT_FN(join_squares_gpu), clt_join_operands, clt_join_walk, plan) {
    enum { LINES_PER_PASS = GROUP_SIZE / CLT_JOIN_SIDE, PASSES = CLT_JOIN_SIDE / LINES_PER_PASS };
    const clt_join_geometry *join = &plan->join;
    const clt_walk *walk = &plan->walk;
    const uint row_dim = walk->turn_dim;
    uint corner[RANK];
    uint strides[RANK];
    uint left[RANK]; /* the positions from the corner to the piece's end */
    CLT_FN(piece) piece;
    CLT_FN(locate)(corner, walk, (uint)number);
    CLT_FN(enter_piece)(&piece, strides, corner, plan, &at);
    EACH_DIM (dim) {
        corner[dim] *= dim == 0 || dim == row_dim ? CLT_JOIN_SIDE : 1;
        left[dim] =
            select(join->sizes[dim], piece.length, (uint)(dim == join->joined_dim)) - corner[dim];
    }
    const uint columns = left[0];
    const uint rows = CLT_FN(pick)(left, row_dim);
    const uint fast = (uint)get_local_id(0) % CLT_JOIN_SIDE;
    const uint first_slow = (uint)get_local_id(0) / CLT_JOIN_SIDE;

    const uint from = CLT_FN(offset_of)(corner, strides);
    const uint from_row = CLT_FN(pick)(strides, row_dim);
    const bool is_transposed = from_row < strides[0];
    uint4 elements[PASSES];
    CLT_UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint slow = first_slow + pass * LINES_PER_PASS;
        /* Past the edge it loads the edge again, since a branch would hold up the next load. */
        const uint row = min(is_transposed ? fast : slow, rows - 1);
        const uint column = min(is_transposed ? slow : fast, columns - 1);
        elements[pass] =
            CLT_FN(load_packet)(walk, piece.elements, from + row * from_row + column * strides[0]);
    }
    CLT_UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint slow = first_slow + pass * LINES_PER_PASS;
        CLT_FN(put_in_square)(shared, is_transposed ? fast : slow, is_transposed ? slow : fast,
                              elements[pass]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint to =
        piece.place + CLT_FN(offset_of)(corner, join->strides) + fast * join->strides[0];
    const uint to_row = CLT_FN(pick)(join->strides, row_dim);
    CLT_UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint row = first_slow + pass * LINES_PER_PASS;
        if (row < rows && fast < columns)
            CLT_FN(store_packet)(walk, at.result, to + row * to_row,
                                 CLT_FN(take_from_square)(shared, row, fast));
    }
    return 0;
}
