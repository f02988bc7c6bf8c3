/* The CPU form of scatter, for one instruction set of the host. */
#include "kernels/base/prefetch.h"
#include "kernels/scatter/scatter.h"

#define CLT_LOOP_FORM scatter_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_SCATTERED
#define CLT_LOOP_TEMPLATE "kernels/scatter/scatter_cpu_of.h"
#include "backends/cpu/define_loop.h"
