/* The reference forms of gather and nonzero, for the host. */
#include "kernels/index/index.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM gather_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/index/gather_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM nonzero_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_BOOL
#define CLT_LOOP_TEMPLATE "kernels/index/nonzero_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
