/* Comparing two tensors, typically a device's result with the host's. */
#ifndef CLTENSOR_COMPARE_H
#define CLTENSOR_COMPARE_H

#include <cltensor/tensor.h>

/* The distance between a NaN and a number. */
#define CLT_ULP_UNORDERED UINT64_MAX

typedef struct {
    int64_t coordinates[CLT_MAX_RANK];
    clt_scalar actual;
    clt_scalar expected;
    double absolute; /* |actual - expected|; infinite if one is NaN */
    double relative; /* absolute / |expected| */
    uint64_t ulp;    /* steps between them in their dtype; -0 and +0 are one step apart */
} clt_difference;

typedef struct {
    int rank;
    int64_t elements;
    int64_t differing;
    /* These are set if differing > 0. */
    clt_difference first; /* in row-major order */
    clt_difference worst; /* the first with the greatest ULP distance */
    double max_absolute;
    double max_relative;
} clt_comparison;

/* Compares tensors of one shape and dtype, of any contexts and strides. Elements agree when their
 * bits do, or when both are NaN. A difference is no error: look at comparison->differing. */
CLT_API clt_status clt_compare(clt_comparison *comparison, const clt_tensor *actual,
                               const clt_tensor *expected);

#endif
