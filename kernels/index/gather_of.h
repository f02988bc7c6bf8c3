/* Template: each result is the input's element at the position that its index gives along one dim.
 * An index out of range is never followed. */
#include "kernels/index/index.h"

CLT_FORM(CLT_FN(gather_reference), clt_gather_operands, clt_gather_geometry, plan) {
    clt_i64 offsets[3] = {0, 0, 0};
    for (int dim = 0; dim < plan->rank; dim++) {
        const clt_i64 position =
            dim + 1 < plan->rank ? clt_take_digit(&number, plan->sizes[dim]) : number;
        CLT_UNROLL
        for (int k = 0; k < 3; k++)
            offsets[k] += position * plan->strides[k][dim];
    }
    const clt_i64 index = at.index[offsets[1]];
    const bool outside = (clt_u64)index >= (clt_u64)plan->limit;
    ((CLT_GLOBAL CLT_T *)at.values)[offsets[0]] =
        ((CLT_GLOBAL const CLT_T *)at.input)[offsets[2] + (outside ? 0 : index) * plan->stride];
    return outside;
}
