/* The reference forms of totals and scan, for the host. */
#include "kernels/scan/scan.h"

#define CLT_DOMAIN_TOTALS(X, context) X(b8, context) X(i64, context)
#define CLT_DOMAIN_SCAN(X, context) X(i64, context)

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM totals_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_TOTALS
#define CLT_LOOP_TEMPLATE "kernels/scan/totals_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM scan_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_SCAN
#define CLT_LOOP_TEMPLATE "kernels/scan/scan_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
