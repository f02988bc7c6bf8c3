/* Template: how a GPU's forms of join find the piece that a position of the walk lies in. */
#include "kernels/index/join_of.h"
#include "kernels/index/walk_gpu_of.h"

typedef struct {
    global const void *elements;
    uint length;      /* along the joined dim */
    uint walk_length; /* the same, in the walk's positions */
    uint place;       /* the offset of its first element in the result */
} CLT_FN(piece);

/* Finds the piece and its strides, and makes the position relative to it. It looks at every piece,
 * since a computed subscript would put them all on the stack. */
CLT_INLINE void CLT_FN(enter_piece)(CLT_FN(piece) *piece, uint *strides, uint *position,
                                    const clt_join_walk *plan, const clt_join_operands *at) {
    const clt_join_geometry *join = &plan->join;
    const uint along = CLT_FN(pick)(position, join->joined_dim);
    global const void *elements = at->pieces[0];
    uint start = 0, end = join->starts[1];
    uint walk_start = 0, walk_end = plan->walk_starts[1];
    EACH_DIM (dim)
        strides[dim] = join->piece_strides[0][dim];
    CLT_UNROLL
    for (int i = 1; i < OPERAND_COUNT - 1; i++) {
        global const void *candidate = at->pieces[i];
        const uint is_reached = along >= plan->walk_starts[i];
        elements = is_reached ? candidate : elements;
        start = select(start, join->starts[i], is_reached);
        end = select(end, join->starts[i + 1], is_reached);
        walk_start = select(walk_start, plan->walk_starts[i], is_reached);
        walk_end = select(walk_end, plan->walk_starts[i + 1], is_reached);
        EACH_DIM (dim)
            strides[dim] = select(strides[dim], join->piece_strides[i][dim], is_reached);
    }
    EACH_DIM (dim)
        position[dim] -= dim == join->joined_dim ? walk_start : 0;
    piece->elements = elements;
    piece->length = end - start;
    piece->walk_length = walk_end - walk_start;
    piece->place = start * CLT_FN(pick)(join->strides, join->joined_dim);
}
