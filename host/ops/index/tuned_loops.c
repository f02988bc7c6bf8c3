/* The CPU forms of gather, nonzero and pad, for one instruction set of the host. */
#include "kernels/index/gather.h"
#include "kernels/index/nonzero.h"
#include "kernels/index/pad.h"
#include "kernels/tiles/tiles.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM gather_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/index/gather_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM nonzero_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_BOOL
#define CLT_LOOP_TEMPLATE "kernels/index/nonzero_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM pad_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/index/pad_cpu_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
