/* Turns the number of an item of work into its position. */
#ifndef CLT_BASE_INDEXING_H
#define CLT_BASE_INDEXING_H

#include "kernels/base/dialect.h"

/* Returns *number % size, and divides *number by size. Most of these divisions need only 32 bits.
 */
CLT_INLINE clt_i64 clt_take_digit(clt_i64 *number, clt_i64 size) {
    if (size == 1)
        return 0;
    const clt_i64 whole = *number;
    if (CLT_FOR_CPU && whole < size) {
        *number = 0;
        return whole;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a launch with a size of 0 has no items */
    *number = (whole | size) >> 32 ? whole / size : (clt_i64)((clt_u32)whole / (clt_u32)size);
    return whole - *number * size;
}

CLT_INLINE clt_i64 clt_quotient(clt_i64 a, clt_i64 b) {
    clt_take_digit(&a, b);
    return a;
}

/* Worker number `worker` takes the items from this one up to the next worker's first. */
CLT_INLINE clt_i64 clt_first_of_share(clt_i64 count, clt_i64 worker, clt_i64 workers) {
    return count / workers * worker + clt_smaller(worker, count % workers);
}

#endif
