/* Template: the running totals of a lottery's weights. An item is one part. */
#include "kernels/random/lottery.h"

CLT_FORM(CLT_FN(tally_reference), clt_tally_operands, clt_tally_geometry, tally) {
    CLT_GLOBAL clt_u64 *totals = at.totals + number * tally->part_length;
    const clt_i64 start = clt_take_digit(&number, tally->parts) * tally->part_length;
    CLT_GLOBAL const clt_u64 *weights =
        at.weights + (number * tally->length + start) * tally->stride;
    clt_u64 total = 0;
    for (clt_i64 i = 0; i < tally->part_length; i++) {
        if (start + i < tally->length)
            total += weights[i * tally->stride];
        totals[i] = total;
    }
    return 0;
}
