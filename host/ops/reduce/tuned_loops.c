/* The CPU forms of the reductions, for one instruction set of the host. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/reduce/reduce.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM sum_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_SUMMED
#define CLT_LOOP_TEMPLATE "kernels/reduce/sum_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM extreme_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/reduce/extreme_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM argmax_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/reduce/argmax_cpu_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
