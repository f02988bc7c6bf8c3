/* The CPU forms of the norms, for one instruction set of the host. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/norm/channel_norm.h"
#include "kernels/norm/layer_norm.h"
#include "kernels/norm/softmax.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM softmax_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/norm/softmax_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM layer_norm_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/norm/layer_norm_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM scale_channels_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/norm/scale_channels_cpu_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
