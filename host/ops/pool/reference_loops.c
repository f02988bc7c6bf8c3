/* The reference forms of the pools, for the host. */
#include "kernels/pool/windows.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM max_pool_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_MAX_POOLED
#define CLT_LOOP_TEMPLATE "kernels/pool/max_pool_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM average_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_AVERAGED
#define CLT_LOOP_TEMPLATE "kernels/pool/average_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM adaptive_max_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/pool/adaptive_max_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM max_pool_backward_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/pool/max_pool_backward_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
