/* The reference forms of the reductions, for the host. */
#include "kernels/reduce/reduce.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM sum_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_SUMMED
#define CLT_LOOP_TEMPLATE "kernels/reduce/sum_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM extreme_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/reduce/extreme_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM argmax_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/reduce/argmax_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
