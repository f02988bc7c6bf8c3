/* Template: a CPU's form of arange_of.h. */
#include "kernels/create/arange_of.h"

/* `kind` is a constant, so that the loop has no branch. */
CLT_INLINE void CLT_FN(fill_range)(CLT_GLOBAL CLT_T *to, const clt_range *range, clt_i64 kind,
                                   clt_i64 first, int count) {
    CLT_VECTORIZE
    for (int i = 0; i < count; i++)
        to[i] = CLT_FN(range_element)(range, kind, first, i);
}

CLT_FORM(CLT_FN(arange_cpu), clt_arange_operands, clt_range, range) {
    const clt_i64 first = number * CLT_ARANGE_TILE;
    const int count = (int)clt_smaller(CLT_ARANGE_TILE, range->count - first);
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + first;
    if (sizeof(CLT_T) == 1 || range->kind == CLT_RANGE_OF_INTEGERS)
        CLT_FN(fill_range)(to, range, CLT_RANGE_OF_INTEGERS, first, count);
    else if (sizeof(CLT_T) == 2 && range->kind == CLT_RANGE_OF_BFLOAT16)
        CLT_FN(fill_range)(to, range, CLT_RANGE_OF_BFLOAT16, first, count);
    else
        CLT_FN(fill_range)(to, range, CLT_RANGE_OF_FLOATS, first, count);
    return 0;
}
