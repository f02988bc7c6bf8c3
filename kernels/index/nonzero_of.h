/* Template: the coordinates of a mask's true elements. */
#include "kernels/index/index.h"

/* Only the rows before `end` are written, so that a mask which changes meanwhile does no harm. */
CLT_INLINE void CLT_FN(write_coordinates)(const clt_mask_shape *mask, clt_nonzero_operands at,
                                          clt_i64 first, clt_i64 count, clt_i64 row, clt_i64 end) {
    for (clt_i64 i = first; i < first + count && row < end; i++) {
        if (at.mask[i] == 0)
            continue;
        clt_i64 number = i;
        for (clt_i64 dim = mask->rank - 1; dim >= 0; dim--)
            at.coordinates[row * mask->rank + dim] = clt_take_digit(&number, mask->sizes[dim]);
        row++;
    }
}

CLT_FORM(CLT_FN(nonzero_reference), clt_nonzero_operands, clt_mask_shape, mask) {
    const clt_i64 first = number * CLT_NONZERO_SPAN;
    CLT_FN(write_coordinates)(mask, at, first, clt_smaller(CLT_NONZERO_SPAN, mask->count - first),
                              at.first_rows[number], at.first_rows[number + 1]);
    return 0;
}
