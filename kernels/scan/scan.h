/* The operands and the parameters of the two kernels of a scan. totals adds up each part of a dense
 * list, and scan finds the prefix sums of a dense list of int64. */
#ifndef CLT_SCAN_SCAN_H
#define CLT_SCAN_SCAN_H

#include "kernels/base/form.h"

typedef struct {
    CLT_GLOBAL clt_u64 *totals;
    CLT_GLOBAL const void *values;
} clt_totals_operands;

/* An item of totals is a part of the list. */
typedef struct {
    clt_i64 count;
    clt_i64 span;       /* of a part */
    clt_i64 is_aligned; /* every part starts on a boundary of 16 bytes */
} clt_totals_geometry;

#define CLT_TOTALS_SHARERS 32

typedef struct {
    /* sums[i] is the sum of the terms before term i, so there is one more sum than terms. */
    CLT_GLOBAL clt_u64 *sums;
    CLT_GLOBAL const clt_u64 *terms;
    /* For each part, the sum of the parts before it. Null if there is only one part. */
    CLT_GLOBAL const clt_u64 *carries;
} clt_scan_operands;

/* An item of scan is a part of the list, with this many terms. */
#define CLT_SCAN_SPAN (8 * CLT_LARGEST_GROUP)

typedef struct {
    clt_i64 count; /* of terms */
} clt_scan_geometry;

/* group_scan_gpu_of.h takes a work-group's values in runs of this length, and needs local memory
 * for this many values. */
#define CLT_SCAN_RUN 16
#define CLT_GROUP_SCAN_VALUES (CLT_LARGEST_GROUP / CLT_SCAN_RUN * (2 * CLT_SCAN_RUN + 3))

#endif
