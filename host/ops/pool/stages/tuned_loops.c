/* The CPU forms of an average's stages and slides, for one instruction set of the host. */
#include "kernels/pool/stages/runs_cpu.h"
#include "kernels/tiles/blocks.h"

#define CLT_POOL_SUMS 1

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM average_stage_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_AVERAGED
#define CLT_LOOP_TEMPLATE "kernels/pool/stages/runs_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM average_slide_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_AVERAGED
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
