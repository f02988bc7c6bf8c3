/* The CPU forms of the pools, for one instruction set of the host. */
#include "kernels/pool/boxes_cpu.h"
#include "kernels/pool/small_max_pool_cpu.h"
#include "kernels/pool/windows.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM max_pool_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_MAX_POOLED
#define CLT_LOOP_TEMPLATE "kernels/pool/max_pool_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM max_pool_indexed_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_MAX_POOLED
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM small_max_pool_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT32
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM small_max_pool_indexed_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT32
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM average_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_AVERAGED
#define CLT_LOOP_TEMPLATE "kernels/pool/average_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM adaptive_max_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/pool/adaptive_max_cpu_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
