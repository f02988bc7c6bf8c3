/* Comparing two tensors, typically a device's result with the host's. */
#ifndef CLTENSOR_COMPARE_H
#define CLTENSOR_COMPARE_H

#include <cltensor/tensor.h>

/* The distance between a NaN and a number. */
#define CLT_ULP_UNORDERED UINT64_MAX

#define CLT_HISTOGRAM_BINS 66
#define CLT_MAP_ROWS 32
#define CLT_MAP_COLUMNS 64

/* How large the differences are, and where. */
typedef struct {
    /* Bin k counts distances of k bits: 0, 1, 2 to 3, 4 to 7 ULP and so on. The last is for NaNs.
     */
    int64_t histogram[CLT_HISTOGRAM_BINS];
    /* The elements as a matrix, and the count of differences in each cell of a grid over it. The
     * matrix's rows are the last dim, unless there is only one, which is then folded. */
    int64_t matrix_rows;
    int64_t matrix_columns;
    int64_t rows_per_cell;
    int64_t columns_per_cell;
    int64_t cells[CLT_MAP_ROWS][CLT_MAP_COLUMNS];
} clt_error_map;

/* By default, elements agree only if they have the same value and, for zeros, the same sign. Two
 * NaNs always agree, and an infinity agrees only with itself. */
typedef struct {
    bool use_tolerance; /* they also agree if |actual - expected| <= atol + rtol * |expected| */
    double rtol;
    double atol;
    bool use_ulp; /* they also agree if they are equal, or at most this many ULP apart */
    uint64_t ulp;
    clt_error_map *map; /* filled in if not NULL */
} clt_compare_options;

typedef struct {
    int64_t coordinates[CLT_MAX_RANK];
    clt_scalar actual;
    clt_scalar expected;
    double absolute; /* |actual - expected|; infinite if one is NaN */
    double relative; /* absolute / |expected| */
    /* Steps between them, with -0 one step from +0. Of two dtypes, the steps are those of the float
     * with fewer digits, to which the other value is rounded. */
    uint64_t ulp;
} clt_difference;

typedef struct {
    clt_dtype dtype;
    int rank;
    int64_t sizes[CLT_MAX_RANK];
} clt_compared;

typedef struct {
    bool agree;
    bool same_shape; /* if not, no elements were compared */
    /* If not empty, the two would agree in another layout, and this sentence says which. */
    char layout[200];
    clt_compared actual;
    clt_compared expected;
    int64_t elements;
    int64_t differing;
    /* The rest are set if differing > 0, and count only elements that differ. */
    int64_t nan_mismatches;
    int64_t infinity_mismatches;
    clt_difference first; /* in row-major order */
    clt_difference worst; /* the first with the greatest ULP distance */
    double max_absolute;
    double max_relative;
} clt_comparison;

/* The tensors may be of any contexts, dtypes and strides; int64 and uint64 are compared exactly.
 * options may be NULL. A difference is no error: look at comparison->agree. */
CLT_API clt_status clt_compare(clt_comparison *comparison, const clt_tensor *actual,
                               const clt_tensor *expected, const clt_compare_options *options);

typedef struct {
    char text[3072];
} clt_report;

/* The comparison in words, with each side called by its name. Lines after the first are indented.
 */
CLT_API clt_report clt_describe_comparison(const clt_comparison *comparison,
                                           const char *actual_name, const char *expected_name);

#endif
