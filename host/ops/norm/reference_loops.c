/* The reference forms of the norms, for the host. */
#include "kernels/norm/channel_norm.h"
#include "kernels/norm/layer_norm.h"
#include "kernels/norm/softmax.h"

/* NOLINTBEGIN(readability-duplicate-include) */

/* The template of a norm's sweeps includes that of its whole lines. */
#define CLT_LOOP_FORM softmax_weigh_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/norm/softmax_sweeps_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM softmax_scale_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM softmax_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM layer_norm_measure_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/norm/layer_norm_sweeps_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM layer_norm_scale_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM layer_norm_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM carry_lanes_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM channel_factors_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/norm/channel_factors_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM scale_channels_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/norm/scale_channels_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
