/* Template: each result is an element of the input, or in a constant border is the fill. */
#include "kernels/index/pad.h"

CLT_FORM(CLT_FN(pad_reference), clt_pad_operands, clt_pad_geometry, pad) {
    clt_i64 to = 0;
    clt_i64 from = 0;
    bool is_inside = true;
    for (int dim = 0; dim < pad->rank; dim++) {
        const clt_u32 position = (clt_u32)clt_take_digit(&number, pad->sizes[dim]);
        clt_u32 source = 0;
        is_inside &= clt_find_pad_source(&source, position, pad->befores[dim],
                                         pad->input_sizes[dim], pad->mode);
        to += (clt_i64)position * pad->strides[dim];
        from += is_inside ? (clt_i64)source * pad->input_strides[dim] : 0;
    }
    CLT_T value = (CLT_T)pad->fill;
    if (is_inside)
        value = ((CLT_GLOBAL const CLT_T *)at.input)[from];
    ((CLT_GLOBAL CLT_T *)at.result)[to] = value;
    return 0;
}
