/* The reference forms of this family's kernels, for the host. */
#include "kernels/index/gather.h"
#include "kernels/index/join.h"
#include "kernels/index/nonzero.h"
#include "kernels/index/pad.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM gather_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/index/gather_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM nonzero_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_BOOL
#define CLT_LOOP_TEMPLATE "kernels/index/nonzero_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM join_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/index/join_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM pad_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/index/pad_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
