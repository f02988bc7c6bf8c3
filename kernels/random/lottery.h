/* The two kernels that draw categories with replacement. The weights are integers, so their sums
 * are exact. A row of them is cut into parts. It has running totals within each part, and running
 * totals of the parts, and a draw searches first the second and then the first. */
#ifndef CLT_RANDOM_LOTTERY_H
#define CLT_RANDOM_LOTTERY_H

#include "kernels/base/form.h"
#include "kernels/base/indexing.h"
#include "kernels/random/philox.h"

#define CLT_DOMAIN_LOTTERY(X, context) X(i64, context)

typedef struct {
    CLT_GLOBAL clt_u64 *totals; /* [rows, parts, part_length] */
    CLT_GLOBAL const clt_u64 *weights;
} clt_tally_operands;

typedef struct {
    clt_i64 rows;
    clt_i64 length; /* of a row of weights; the rest of its last part counts as zeros */
    clt_i64 parts;
    clt_i64 part_length;
    clt_i64 stride; /* between weights */
} clt_tally_geometry;

typedef struct {
    CLT_GLOBAL clt_i64 *categories; /* [rows, samples] */
    CLT_GLOBAL const clt_u64 *within_parts;
    CLT_GLOBAL const clt_u64 *of_parts;
} clt_lottery_operands;

typedef struct {
    clt_random_stream stream;
    clt_tally_geometry tally;
    clt_i64 samples;
} clt_lottery_geometry;

/* Returns the position of the first total above the ticket, or the last position if none is. */
CLT_INLINE clt_i64 clt_first_total_above(CLT_GLOBAL const clt_u64 *totals, clt_i64 count,
                                         clt_u64 ticket) {
    clt_i64 first = 0;
    for (; count > 1; count -= count / 2) {
        /* Both are below 2^63. A comparison would become a branch, which no CPU could predict. */
        const clt_i64 is_beyond = (clt_i64)(totals[first + count / 2 - 1] - ticket - 1) >> 63;
        first += is_beyond & count / 2;
    }
    return first;
}

#endif
