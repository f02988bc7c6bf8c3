/* Template: the total of one part of a dense list of bool or int64. */
#include "kernels/scan/scan.h"

CLT_INLINE clt_u64 CLT_FN(term_of)(CLT_T element) {
    return sizeof(CLT_T) == 1 ? (clt_u64)(element != 0) : (clt_u64)element;
}

CLT_FORM(CLT_FN(totals_reference), clt_totals_operands, clt_totals_geometry, list) {
    const clt_i64 first = number * list->span;
    const clt_i64 end = clt_smaller(first + list->span, list->count);
    clt_u64 total = 0;
    for (clt_i64 i = first; i < end; i++)
        total += CLT_FN(term_of)(((CLT_GLOBAL const CLT_T *)at.values)[i]);
    at.totals[number] = total;
    return 0;
}
