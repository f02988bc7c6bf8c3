/* What a kernel tells the host, besides its results. */
#ifndef CLT_BASE_SIGNALS_H
#define CLT_BASE_SIGNALS_H

#include "kernels/base/dialect.h"

/* The bits of the flag. All but the first come from arithmetic_test.h. */
enum {
    CLT_FOUND_BAD_DATA = 1 << 0,
    CLT_FMA_IS_UNFUSED = 1 << 1,
    CLT_PRODUCTS_ARE_FUSED = 1 << 2,
    CLT_SUMS_ARE_REORDERED = 1 << 3,
    CLT_NANS_ARE_IGNORED = 1 << 4,
    CLT_DIVISION_IS_INEXACT = 1 << 5,
    CLT_DENORMALS_ARE_FLUSHED = 1 << 6,
};

/* The flag is the first word of a buffer. The next CLT_RECEIPTS words are for receipts: a kernel
 * that has one stores it there, to show that it ran. */
#define CLT_RECEIPTS 1024

CLT_INLINE clt_u32 clt_place_of_receipt(clt_u32 receipt) {
    return 1 + receipt % CLT_RECEIPTS;
}

#endif
