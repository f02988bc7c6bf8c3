/* The CPU forms of top-k, for one instruction set of the host. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/select/select.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM topk_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/select/topk_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM sort_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/select/sort_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM merge_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/select/merge_cpu_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
