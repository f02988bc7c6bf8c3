/* The reference forms of top-k, for the host. */
#include "kernels/select/select.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM topk_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/select/topk_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM merge_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/select/merge_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM peaks_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/select/peaks_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
