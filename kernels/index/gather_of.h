/* Template: each result is the input's element at the position that its index gives along one dim.
 * An index out of range is never followed. */
#include "kernels/index/gather.h"

CLT_FORM(CLT_FN(gather_reference), clt_gather_operands, clt_gather_geometry, plan) {
    clt_i64 offsets[CLT_GATHER_OPERANDS] = {0, 0, 0};
    /* Unrolled, the loop has constant subscripts, which keep a GPU's parameters off its stack. */
    CLT_UNROLL
    for (int dim = 0; dim < CLT_TILE_MAX_RANK; dim++) {
        if (dim >= plan->rank)
            continue;
        const clt_i64 position =
            dim + 1 < plan->rank ? clt_take_digit(&number, plan->sizes[dim]) : number;
        CLT_UNROLL
        for (int operand = 0; operand < CLT_GATHER_OPERANDS; operand++)
            offsets[operand] += position * plan->strides[operand][dim];
    }
    const clt_i64 index = at.index[offsets[CLT_GATHER_INDEX]];
    const bool outside = (clt_u64)index >= (clt_u64)plan->limit;
    const clt_i64 from = offsets[CLT_GATHER_INPUT] + (outside ? 0 : index) * plan->stride;
    const clt_i64 to = offsets[CLT_GATHER_VALUES];
    ((CLT_GLOBAL CLT_T *)at.values)[to] = ((CLT_GLOBAL const CLT_T *)at.input)[from];
    return outside;
}
