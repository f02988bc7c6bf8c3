/* The CPU forms of the statistics, for one instruction set of the host. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/statistics/statistics.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM sum_magnitudes_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/statistics/sum_magnitudes_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM sum_squares_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/statistics/sum_squares_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM prod_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_ACCUMULATED
#define CLT_LOOP_TEMPLATE "kernels/statistics/prod_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM moments_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/statistics/moments_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM cumsum_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_ACCUMULATED
#define CLT_LOOP_TEMPLATE "kernels/statistics/cumsum_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM cumsum_lines_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_ACCUMULATED
#define CLT_LOOP_TEMPLATE "kernels/statistics/cumsum_lines_cpu_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
