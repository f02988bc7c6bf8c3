/* The reference forms of the statistics, for the host. */
#include "kernels/statistics/statistics.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM sum_magnitudes_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/statistics/sum_magnitudes_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM sum_squares_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/statistics/sum_squares_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM prod_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_ACCUMULATED
#define CLT_LOOP_TEMPLATE "kernels/statistics/prod_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM moments_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/statistics/moments_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM cumsum_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_ACCUMULATED
#define CLT_LOOP_TEMPLATE "kernels/statistics/cumsum_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM cumsum_lines_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_ACCUMULATED
#define CLT_LOOP_TEMPLATE "kernels/statistics/cumsum_lines_cpu_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
