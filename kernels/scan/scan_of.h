/* Template: the prefix sums of one part of a list. They wrap on overflow. */
#include "kernels/scan/scan.h"

CLT_FORM(CLT_FN(scan_reference), clt_scan_operands, clt_scan_geometry, list) {
    const clt_i64 first = number * CLT_SCAN_SPAN;
    const clt_i64 end = clt_smaller(first + CLT_SCAN_SPAN, list->count);
    clt_u64 sum = at.carries ? at.carries[number] : 0;
    for (clt_i64 i = first; i < end; i++) {
        at.sums[i] = sum;
        sum += at.terms[i];
    }
    if (end == list->count)
        at.sums[end] = sum;
    return 0;
}
