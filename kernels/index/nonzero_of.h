/* Template: the coordinates of a mask's true elements. */
#include "kernels/index/nonzero.h"

CLT_FORM(CLT_FN(nonzero_reference), clt_nonzero_operands, clt_mask_shape, mask) {
    const clt_i64 first = number * CLT_NONZERO_SPAN;
    const clt_i64 end = clt_smaller(first + CLT_NONZERO_SPAN, mask->count);
    /* Only the rows that were counted are written, so a mask that has changed does no harm. */
    const clt_i64 end_row = at.first_rows[number + 1];
    clt_i64 row = at.first_rows[number];
    for (clt_i64 i = first; i < end && row < end_row; i++) {
        if (at.mask[i] == 0)
            continue;
        clt_i64 rest = i;
        for (clt_i64 dim = mask->rank - 1; dim >= 0; dim--)
            at.coordinates[row * mask->rank + dim] = clt_take_digit(&rest, mask->sizes[dim]);
        row++;
    }
    return 0;
}
