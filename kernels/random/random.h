/* The kernel that fills a contiguous tensor with random numbers. Each block of Philox makes the
 * next four elements, or two if they are float64 or integers. */
#ifndef CLT_RANDOM_RANDOM_H
#define CLT_RANDOM_RANDOM_H

#include "kernels/base/form.h"
#include "kernels/random/philox.h"

/* Integers are always uniform. */
typedef enum { CLT_UNIFORM, CLT_NORMAL, CLT_GUMBEL } clt_distribution;

typedef struct {
    CLT_GLOBAL void *values;
} clt_random_operands;

typedef struct {
    clt_random_stream stream;
    clt_i64 count;
    clt_i64 distribution;
    clt_u64 low; /* integers are from this one up to low + range, which is left out */
    clt_u64 range;
} clt_random_geometry;

/* The blocks in an item of the CPU's form. It is a power of two, so they share the high half of
 * their numbers. */
#define CLT_RANDOM_TILE 512

#define CLT_DOMAIN_RANDOM(X, context) CLT_DOMAIN_WIDTHS(X, context) CLT_DOMAIN_REAL(X, context)

#endif
