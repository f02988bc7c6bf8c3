/* What the kernels of the statistics share. */
#ifndef CLT_STATISTICS_STATISTICS_H
#define CLT_STATISTICS_STATISTICS_H

#include "kernels/reduce/reduce.h"

/* A product or a running sum takes every integer as an int64. */
#define CLT_DOMAIN_ACCUMULATED(X, context) X(i64, context) CLT_DOMAIN_REAL(X, context)

/* The moments of some stretches of elements are an array of each of these in turn, in the wide
 * type. A stretch's mean is its centre plus its correction, and so has more digits than one float.
 * Its squares are those of the deviations from that mean, added up. */
enum { CLT_COUNTS, CLT_CENTRES, CLT_CORRECTIONS, CLT_SQUARES, CLT_MOMENT_PLANES };

/* The most stretches that one item joins. */
#define CLT_JOINED_MOMENTS 32

typedef struct {
    CLT_GLOBAL void *moments;
    CLT_GLOBAL const void *input; /* elements, or the moments that are to be joined */
} clt_moments_operands;

/* A running sum is the same on every device because its order is fixed. A line is cut into parts of
 * this length, whose elements are added in turn. To each of those sums is added the running sum of
 * the totals of the earlier parts, which is found in the same way. */
#define CLT_CUMSUM_SPAN 16

/* A launch has one of the outputs. Totals and carries have the wide type. */
typedef struct {
    CLT_GLOBAL void *sums;
    CLT_GLOBAL void *totals; /* of each part */
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const void *carries; /* the running sums of the totals; null if there is one part */
} clt_cumsum_operands;

/* A CPU's item is this many parts, end to end or side by side. */
#define CLT_CUMSUM_TILE 512

/* A GPU's work-group takes this many parts. */
#define CLT_CUMSUM_STRETCH CLT_LARGEST_GROUP

#endif
