/* Template: each result is an element of the piece that covers its position along the joined dim.
 */
#include "kernels/index/join.h"

CLT_FORM(CLT_FN(join_reference), clt_join_operands, clt_join_geometry, join) {
    clt_i64 position[CLT_JOIN_RANK] = {0};
    clt_i64 to = 0;
    for (int dim = 0; dim < join->rank; dim++) {
        position[dim] = clt_take_digit(&number, join->sizes[dim]);
        to += position[dim] * join->strides[dim];
    }
    int piece = 0;
    while (position[join->joined_dim] >= join->starts[piece + 1])
        piece++;
    position[join->joined_dim] -= join->starts[piece];
    clt_i64 from = 0;
    for (int dim = 0; dim < join->rank; dim++)
        from += position[dim] * join->piece_strides[piece][dim];
    ((CLT_GLOBAL CLT_T *)at.result)[to] = ((CLT_GLOBAL const CLT_T *)at.pieces[piece])[from];
    return 0;
}
