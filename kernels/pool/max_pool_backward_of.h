/* Template: max-pool's backward pass. All operands are dense, with the lanes innermost, then the
 * positions in a plane, then the planes. Gradients for one position are added in the order of the
 * outputs, and the sum is rounded after each. */
#include "kernels/maths/wide.h"
#include "kernels/pool/geometry.h"

CLT_INLINE CLT_T CLT_FN(accumulate)(CLT_T total, CLT_T gradient) {
    return CLT_NARROW(CLT_WIDEN(total) + CLT_WIDEN(gradient));
}

CLT_INLINE clt_i64 CLT_FN(plane_size)(const clt_pool_dim *dims, bool of_input) {
    clt_i64 size = 1;
    CLT_UNROLL
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        size *= of_input ? dims[d].input_size : dims[d].output_size;
    return size;
}

/* An item is a plane. */
CLT_FORM(CLT_FN(max_pool_backward_reference), clt_pool_backward_operands, clt_pool_backward,
         backward) {
    const clt_pool_dim *dims = backward->pool.dims;
    const clt_i64 lanes = dims[CLT_LANE].input_size;
    const clt_i64 positions = CLT_FN(plane_size)(dims, true);
    const clt_i64 outputs = CLT_FN(plane_size)(dims, false) * lanes;
    CLT_GLOBAL const CLT_T *gradients = (CLT_GLOBAL const CLT_T *)at.gradients + number * outputs;
    CLT_GLOBAL const clt_i64 *index = at.indices + number * outputs;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.result + number * positions * lanes;
    const clt_i64 cleared = backward->continues ? 0 : positions * lanes;
    for (clt_i64 i = 0; i < cleared; i++)
        to[i] = 0;
    clt_i64 rest = backward->first;
    clt_i64 lane = clt_take_digit(&rest, lanes); /* It follows i % lanes, without a division. */
    for (clt_i64 i = backward->first; i < backward->end; i++) {
        const clt_i64 position = index[i];
        /* As an unsigned number, a negative position is out of range too. */
        if ((clt_u64)position < (clt_u64)positions)
            to[position * lanes + lane] =
                CLT_FN(accumulate)(to[position * lanes + lane], gradients[i]);
        else if (position != -1)
            return 1;
        lane = lane + 1 < lanes ? lane + 1 : 0;
    }
    return 0;
}
